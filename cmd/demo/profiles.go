package main

import (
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
	"strings"
	"time"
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
		path       string
		begin, end func(io.Writer) error
	}{
		{o.cpuProfile, pprof.StartCPUProfile, func(io.Writer) error { pprof.StopCPUProfile(); return nil }},
		{o.trace, trace.Start, func(io.Writer) error { trace.Stop(); return nil }},
		{o.memProfile, func(io.Writer) error { return nil }, func(w io.Writer) error { runtime.GC(); return pprof.WriteHeapProfile(w) }},
	} {
		if p.path == "" {
			continue
		}
		f, err := os.Create(p.path)
		if err == nil {
			stops = append(stops, func() error { return errors.Join(p.end(f), f.Close()) })
			err = p.begin(f)
		}
		if err != nil {
			return nil, errors.Join(err, stop())
		}
	}
	return stop, nil
}

func servePprof(address string) error {
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	if strings.HasPrefix(address, ":") {
		address = "127.0.0.1" + address
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "demo: pprof is at http://%s/debug/pprof/\n", listener.Addr())
	server := &http.Server{ReadHeaderTimeout: 10 * time.Second}
	go func() { complain(fmt.Errorf("-pprof: %w", server.Serve(listener))) }()
	return nil
}
