package browsertest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"testing"
)

// built holds the programs under test, which are built as a user would, and the site.
var built string

func TestMain(m *testing.M) {
	var err error
	if built, err = os.MkdirTemp("", "browsertest"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(built) }()
	m.Run()
	closeChromium()
}

// command returns a command line for a program under cmd, to be run in the main module.
func command(t *testing.T, name string, args ...string) *exec.Cmd {
	t.Helper()
	inMainModule := func(program string, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir = "../../.."
		return cmd
	}
	program := filepath.Join(built, path.Base(name)+".exe")
	if _, err := os.Stat(program); err != nil {
		output(t, inMainModule("go", "build", "-o", program, "./cmd/"+name))
	}
	return inMainModule(program, args...)
}

func output(t *testing.T, cmd *exec.Cmd) []byte {
	t.Helper()
	cmd.Stderr = t.Output()
	out, err := cmd.Output()
	ok(t, err)
	return out
}

func desktopChecksum(t *testing.T, args ...string) string {
	t.Helper()
	var report struct{ Checksum string }
	ok(t, json.Unmarshal(output(t, command(t, "demo", append(args, "-headless", "-json")...)), &report))
	equal(t, "the report has a checksum", report.Checksum != "", true)
	return report.Checksum
}

// site returns the folder that the web command writes. It is built once.
func site(t *testing.T) string {
	t.Helper()
	folder := filepath.Join(built, "site")
	if _, err := os.Stat(filepath.Join(folder, "index.html")); err != nil {
		output(t, command(t, "demo/web", "-out", folder))
	}
	return folder
}

func siteFile(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(site(t), name))
	ok(t, err)
	return data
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
