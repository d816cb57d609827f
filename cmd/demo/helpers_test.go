package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// binaries holds the programs under test, which are built as a user would.
var binaries string

func TestMain(m *testing.M) {
	var err error
	if binaries, err = os.MkdirTemp("", "demo"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(binaries) }()
	m.Run()
}

// slow is for the tests that would take go test ./... past its few minutes.
func slow(t *testing.T) {
	t.Helper()
	if os.Getenv("RESPAWN_SLOW") == "" {
		t.Skip("set RESPAWN_SLOW to run this")
	}
}

// needTool returns the path of a program, and skips the test without it, except in CI.
func needTool(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("RESPAWN_NEED_WINDOW") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("this test needs %s, which is not installed", name)
	}
	return path
}

func build(t *testing.T, name string, args ...string) string {
	t.Helper()
	path := filepath.Join(binaries, name+".exe")
	if _, err := os.Stat(path); err != nil {
		if out, err := exec.Command("go", append([]string{"build", "-o", path}, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	return path
}

func demo(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	return exec.CommandContext(t.Context(), build(t, "demo", "."), args...)
}

func output(t *testing.T, cmd *exec.Cmd) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v: %s", cmd.Args, err, &stderr)
	}
	return out
}

func decode(t *testing.T, out []byte) (r report) {
	t.Helper()
	ok(t, json.Unmarshal(out, &r))
	return r
}

func headless(t *testing.T, args ...string) report {
	t.Helper()
	return decode(t, output(t, demo(t, append(args, "-headless", "-json")...)))
}

// running is a demo that has been started.
type running struct {
	*exec.Cmd
	t      *testing.T
	stdout bytes.Buffer
	stderr *bufio.Scanner
}

func start(t *testing.T, cmd *exec.Cmd) *running {
	t.Helper()
	r := &running{Cmd: cmd, t: t}
	cmd.Stdout = &r.stdout
	pipe, err := cmd.StderrPipe()
	ok(t, err)
	ok(t, cmd.Start())
	r.stderr = bufio.NewScanner(pipe)
	return r
}

// await returns what follows text in the next line of stderr that has it.
func (r *running) await(text string) string {
	r.t.Helper()
	var seen []string
	for r.stderr.Scan() {
		if _, rest, found := strings.Cut(r.stderr.Text(), text); found {
			return rest
		}
		seen = append(seen, r.stderr.Text())
	}
	r.t.Fatalf("it ended without saying %q, after %q", text, seen)
	return ""
}

func (r *running) report() report {
	r.t.Helper()
	ok(r.t, r.Wait())
	return decode(r.t, r.stdout.Bytes())
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func contains(t *testing.T, text any, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(fmt.Sprintf("%s", text), word) {
			t.Fatalf("%q is not in: %s", word, text)
		}
	}
}
