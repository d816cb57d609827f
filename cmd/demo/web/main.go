// Command web builds the runner for a browser, and serves it or writes it to a
// folder. Run it inside the module, with -help for the flags.
package main

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/local"
)

//go:embed index.html
var index []byte

func main() {
	address := flag.String("addr", ":8080", "serve at `address`; with no host, on loopback")
	out := flag.String("out", "", "write the files to `folder`, for any static server, and exit")
	if flag.Parse(); flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "web: unexpected argument %q; a folder is given with -out\n", flag.Arg(0))
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	var err error
	if *out != "" {
		err = build(ctx, *out)
	} else {
		err = serve(ctx, *address)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "web:", err)
		os.Exit(1)
	}
}

// build writes demo.wasm, wasm_exec.js and index.html.
func build(ctx context.Context, folder string) error {
	page := filepath.Join(folder, "index.html")
	if old, err := os.ReadFile(page); err == nil && !bytes.Contains(old, []byte("<title>Respawn</title>")) {
		return fmt.Errorf("%s is some other page; choose another folder", page)
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "web: building demo.wasm")
	compile := exec.CommandContext(ctx, "go", "build", "-ldflags=-s", "-o", filepath.Join(folder, "demo.wasm"), "github.com/respawn-ecs/respawn/cmd/demo")
	compile.Env, compile.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm"), os.Stderr
	if err := compile.Run(); err != nil {
		return fmt.Errorf("go build: %w", err)
	}
	// The script must come from the Go that did the compiling.
	root, err := exec.CommandContext(ctx, "go", "env", "GOROOT").Output()
	if err != nil {
		return fmt.Errorf("go env: %w", err)
	}
	script, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(filepath.Join(folder, "wasm_exec.js"), script, 0o666), os.WriteFile(page, index, 0o666))
}

// serve builds into a temporary folder, and serves that until ctx is done.
func serve(ctx context.Context, address string) error {
	listener, err := local.Listen(address)
	if err != nil {
		return fmt.Errorf("%w; choose another with -addr", err)
	}
	folder, err := os.MkdirTemp("", "respawn-web")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	if err := build(ctx, folder); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "web: until Ctrl-C, open http://%s/\n", listener.Addr())
	files := http.FileServer(http.Dir(folder))
	server := &http.Server{ReadHeaderTimeout: 10 * time.Second, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-cache") // or a browser may play an earlier build
		files.ServeHTTP(w, r)
	})}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
