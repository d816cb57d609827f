package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Each visitor downloads whatever the browser build links.
func TestTheBrowserBuildLinksNothingThatAPageCannotUse(t *testing.T) {
	list := exec.Command("go", "list", "-deps", ".")
	list.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	packages := string(output(t, list))
	contains(t, packages, "netplay/websocket")
	for _, unwanted := range []string{"quic", "ecs/inspect", "internal/local", "net/http", "crypto/tls", "runtime/trace"} {
		equal(t, "it links "+unwanted, strings.Contains(packages, unwanted), false)
	}
}
