package browsertest

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestWebServesTheGameOnLoopbackUntilInterrupted(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send an interrupt")
	}
	cmd, temporary := command(t, "demo/web", "-addr", "0"), t.TempDir()
	cmd.Env = append(os.Environ(), "TMPDIR="+temporary)
	stderr, err := cmd.StderrPipe()
	ok(t, err)
	ok(t, cmd.Start())
	var address string
	for lines := bufio.NewScanner(stderr); address == "" && lines.Scan(); {
		_, address, _ = strings.Cut(lines.Text(), "open ")
	}
	equal(t, address+" is on loopback", strings.HasPrefix(address, "http://127.0.0.1:"), true)
	for _, name := range []string{"index.html", "wasm_exec.js", "demo.wasm"} {
		answer, err := http.Get(address + name)
		ok(t, err)
		got, err := io.ReadAll(answer.Body)
		ok(t, err)
		ok(t, answer.Body.Close())
		equal(t, name+" is as -out writes it", slices.Equal(got, siteFile(t, name)), true)
	}
	ok(t, cmd.Process.Signal(os.Interrupt))
	ok(t, cmd.Wait())
	left, err := os.ReadDir(temporary)
	ok(t, err)
	equal(t, "files left behind", len(left), 0)
}

func TestWebDoesNotOverwriteSomeOtherPage(t *testing.T) {
	folder := t.TempDir()
	page := filepath.Join(folder, "index.html")
	ok(t, os.WriteFile(page, []byte("my own"), 0o666))
	out, err := command(t, "demo/web", "-out", folder).CombinedOutput()
	equal(t, string(out)+" gives the reason", strings.Contains(string(out), "some other page"), true)
	equal(t, "it fails", err != nil, true)
	kept, err := os.ReadFile(page)
	ok(t, err)
	equal(t, "the page", string(kept), "my own")
}
