//go:build unix

package core_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"

	"github.com/respawn-ecs/respawn/pools/core"
)

func TestWritingThroughLinksReplacesTheirTarget(t *testing.T) {
	for _, path := range []string{"relative", "absolute", "chain", "real/deep/up", "shortcut/up", "shortcut/../target"} {
		for _, dangling := range []bool{false, true} {
			root := t.TempDir()
			t.Chdir(root)
			ok(t, os.MkdirAll("real/deep", 0o777))
			links := map[string]string{
				"relative": "real/target", "absolute": filepath.Join(root, "real/target"),
				"chain": "shortcut/up", "shortcut": "real/deep", "real/deep/up": "../target",
			}
			for link, target := range links {
				ok(t, os.Symlink(target, link))
			}
			if !dangling {
				ok(t, os.WriteFile("real/target", []byte("old"), 0o666))
			}
			ok(t, core.ReplaceFile(path, strings.NewReader("new")))
			if text, err := os.ReadFile("real/target"); string(text) != "new" {
				t.Errorf("%s, dangling %v: the target holds %q, %v", path, dangling, text, err)
			}
			for link, target := range links {
				if got, err := os.Readlink(link); got != target {
					t.Errorf("%s, dangling %v: %s leads to %q, %v", path, dangling, link, got, err)
				}
			}
		}
	}
}

func TestANewFileObeysTheUmaskAndAnOldOneKeepsItsMode(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0o027))
	ok(t, os.WriteFile("private", nil, 0o600), os.WriteFile("shared", nil, 0o600), os.Chmod("shared", 0o666), os.Symlink("private", "link"))
	for path, want := range map[string]fs.FileMode{"new": 0o640, strings.Repeat("n", 255): 0o640, "private": 0o600, "shared": 0o666, "link": 0o600} {
		ok(t, core.ReplaceFile(path, strings.NewReader("new")))
		info, err := os.Stat(path)
		ok(t, err)
		if info.Mode() != want {
			t.Errorf("%.10s has the mode %v, want %v", path, info.Mode(), want)
		}
	}
}

func TestAPathThatLeadsToNoPlainFileIsAnError(t *testing.T) {
	t.Chdir(t.TempDir())
	ok(t, os.Symlink("missing/file", "astray"), os.Symlink("loop", "loop"), syscall.Mkfifo("pipe", 0o666), os.Symlink("pipe", "piped"))
	for path, want := range map[string]error{"missing/file": fs.ErrNotExist, "astray": fs.ErrNotExist, "": fs.ErrNotExist, "loop": syscall.ELOOP} {
		if err := core.ReplaceFile(path, strings.NewReader("new")); !errors.Is(err, want) {
			t.Errorf("%q gave %v, want %v", path, err, want)
		}
	}
	if err := core.ReplaceFile("piped", strings.NewReader("new")); err == nil || !strings.Contains(err.Error(), "not a plain file") {
		t.Errorf("a link to a pipe gave %v", err)
	}
	if left, _ := os.ReadDir("."); len(left) != 4 {
		t.Errorf("the folder holds %v", left)
	}
}

func TestAWriteThatIsCutShortLeavesTheOldFile(t *testing.T) {
	t.Chdir(t.TempDir())
	ok(t, os.WriteFile("save", []byte("old"), 0o666))
	err := core.ReplaceFile("save", io.MultiReader(strings.NewReader("half"), iotest.ErrReader(io.ErrClosedPipe)))
	text, _ := os.ReadFile("save")
	if left, _ := os.ReadDir("."); !errors.Is(err, io.ErrClosedPipe) || string(text) != "old" || len(left) != 1 {
		t.Errorf("got %v, the file holds %q, and the folder %v", err, text, left)
	}
}

func ok(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}
