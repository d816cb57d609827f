//go:build unix

package main

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"
)

// TestMain lets the test binary be the relay or a peer.
func TestMain(m *testing.M) {
	switch os.Getenv("RELAY_TEST_ROLE") {
	case "relay":
		main()
	case "peer":
		http.DefaultTransport.(*http.Transport).TLSClientConfig = trusting(os.Args[2])
		if err := peer(os.Args[1], os.Args[2], os.Args[3]); err != nil {
			fmt.Println("failed:", err)
			os.Exit(1)
		}
	default:
		m.Run()
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type process struct {
	*exec.Cmd
	t      testing.TB
	stdin  io.Closer
	log    string
	exited chan struct{}
}

func start(t testing.TB, role string, arguments ...string) *process {
	p := &process{Cmd: exec.Command(must(os.Executable()), arguments...), t: t, log: filepath.Join(t.TempDir(), role), exited: make(chan struct{})}
	log := must(os.Create(p.log))
	defer func() { _ = log.Close() }()
	p.Env, p.Stdout, p.Stderr = append(os.Environ(), "RELAY_TEST_ROLE="+role), log, log
	p.stdin = must(p.StdinPipe())
	must(0, p.Start())
	go func() { _ = p.Wait(); close(p.exited) }()
	t.Cleanup(func() { _ = p.Process.Kill(); <-p.exited })
	return p
}

func (p *process) output() string { return string(must(os.ReadFile(p.log))) }

const patience = 30 * time.Second

// await returns the last group of the pattern, once the process has printed it.
func (p *process) await(pattern string) string {
	p.t.Helper()
	wanted := regexp.MustCompile(pattern)
	for begun := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		running := p.running()
		if match := wanted.FindStringSubmatch(p.output()); match != nil {
			return match[len(match)-1]
		} else if !running || time.Since(begun) > patience {
			p.t.Fatalf("%v did not print %q, but:\n%s", p.Args[1:], pattern, p.output())
		}
	}
}

func (p *process) running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

func (p *process) exits(status int) {
	p.t.Helper()
	select {
	case <-p.exited:
		if p.ProcessState.ExitCode() == status {
			return
		}
	case <-time.After(patience):
	}
	p.t.Fatalf("%v did not exit with status %d:\n%s", p.Args[1:], status, p.output())
}

// relayProcess listens on loopback.
type relayProcess struct {
	*process
	address, certificate string
}

func startRelay(t testing.TB, secure bool, flags ...string) relayProcess {
	var r relayProcess
	if secure {
		certified := httptest.NewTLSServer(nil) // for its certificate, which names 127.0.0.1
		certified.Close()
		r.certificate = filepath.Join(t.TempDir(), "relay.pem")
		key := must(x509.MarshalPKCS8PrivateKey(certified.TLS.Certificates[0].PrivateKey))
		must(0, os.WriteFile(r.certificate, append(
			pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certified.Certificate().Raw}),
			pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600))
		flags = append(flags, "-cert", r.certificate, "-key", r.certificate)
	}
	r.process = start(t, "relay", append(flags, "-listen", ":0")...)
	r.address = r.await(`listening.*?://(127\.0\.0\.1:\d+)`)
	return r
}

func trusting(certificate string) *tls.Config {
	config := &tls.Config{RootCAs: x509.NewCertPool()}
	if certificate != "" {
		config.RootCAs.AppendCertsFromPEM(must(os.ReadFile(certificate)))
	}
	return config
}

func (r relayProcess) url(scheme, room string) string { return scheme + "://" + r.address + "/" + room }

// match starts a player for each scheme.
func (r relayProcess) match(room string, schemes ...string) (peers []*process) {
	for _, scheme := range schemes {
		peers = append(peers, start(r.t, "peer", r.url(scheme, room), r.certificate, fmt.Sprint(len(schemes))))
	}
	return peers
}

func (r relayProcess) health() int {
	scheme := "http"
	if r.certificate != "" {
		scheme = "https"
	}
	client := http.Client{Transport: &http.Transport{TLSClientConfig: trusting(r.certificate)}}
	answer := must(client.Get(r.url(scheme, "healthz")))
	defer func() { _ = answer.Body.Close() }()
	return answer.StatusCode
}
