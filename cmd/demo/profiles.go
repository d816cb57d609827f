//go:build !js

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	_ "net/http/pprof" // registers its pages with the default mux
	"os"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"time"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/local"
)

// startProfiles returns the function that finishes their files.
func startProfiles(o options) (stop func() error, err error) {
	var stops []func() error
	stop = func() (err error) {
		for _, finish := range stops {
			err = errors.Join(err, finish())
		}
		return err
	}
	if o.pprof != "" {
		if err := servePprof(o.pprof); err != nil {
			return nil, fmt.Errorf("-pprof: %w", err)
		}
	}
	for _, p := range []struct {
		flag, path string
		begin, end func(io.Writer) error
	}{
		{"cpuprofile", o.cpuProfile, pprof.StartCPUProfile, func(io.Writer) error { pprof.StopCPUProfile(); return nil }},
		{"trace", o.trace, trace.Start, func(io.Writer) error { trace.Stop(); return nil }},
		{"memprofile", o.memProfile, func(io.Writer) error { return nil }, func(w io.Writer) error { runtime.GC(); return pprof.WriteHeapProfile(w) }},
	} {
		if p.path == "" {
			continue
		}
		f, err := os.Create(p.path)
		if err == nil {
			out := &checkedWriter{to: f}
			stops = append(stops, func() error {
				ended := p.end(out)
				if err := cmp.Or(ended, out.err, f.Close()); err != nil {
					return fmt.Errorf("-%s: %w", p.flag, err)
				}
				return nil
			})
			err = p.begin(out)
		}
		if err != nil {
			return nil, errors.Join(err, stop())
		}
	}
	return stop, nil
}

func servePprof(address string) error {
	listener, err := local.Listen(address)
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "demo: pprof is at http://%s/debug/pprof/\n", listener.Addr())
	serve("-pprof", listener, local.Guard(address, http.DefaultServeMux))
	return nil
}

// serve answers requests until the program ends.
func serve(flag string, listener net.Listener, handler http.Handler) {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	go func() { complain(fmt.Errorf("%s: %w", flag, server.Serve(listener))) }()
}
