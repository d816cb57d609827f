package docs_test

import (
	"context"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

var (
	commandLine = regexp.MustCompile("go run \\./cmd/(demo|demo/web)\\b( [^#`\n]*|[`\n])")
	placeholder = regexp.MustCompile(`\b[A-Z]+\b`)
	inlineCode  = regexp.MustCompile("`([^`]+)`")
)

// firstColumn returns what stands in backticks in the first column of the page's first table with this heading.
func firstColumn(t *testing.T, page, heading string) (found []string) {
	_, table, _ := strings.Cut(page, "\n| "+heading+" |")
	table, _, _ = strings.Cut(table, "\n\n")
	for _, row := range strings.Split(table, "\n|")[1:] {
		cell, _, _ := strings.Cut(row, "|")
		for _, m := range inlineCode.FindAllStringSubmatch(cell, -1) {
			found = append(found, m[1])
		}
	}
	if len(found) == 0 {
		t.Errorf("the page has no table headed %s", heading)
	}
	return found
}

// Each scene plays a tick. The command lines and flags name files and ports that
// are the reader's own, so they are only parsed: a last -help ends the run there.
func (e edition) checkCommandLines(t *testing.T) {
	folder := t.TempDir()
	goTool(t, "-C", "..", "build", "-buildvcs=false", "-o", folder, "./cmd/demo", "./cmd/demo/web")
	run := func(program, args, want string) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		cmd := exec.CommandContext(ctx, filepath.Join(folder, filepath.Base(program)), strings.Fields(placeholder.ReplaceAllString(args, "1"))...)
		cmd.Dir = folder
		if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), want) {
			t.Errorf("%s %s: %v, want %q in:\n%s", program, args, err, want, out)
		}
	}
	for _, page := range e.names(".md") {
		for _, m := range commandLine.FindAllStringSubmatch(e[page], -1) {
			run(m[1], strings.TrimSuffix(m[2], "`")+" -help", "Usage")
		}
	}
	for _, flag := range firstColumn(t, e["docs/runner.md"], "Flag") {
		run("demo", flag+" -help", "Usage")
	}
	for _, scene := range firstColumn(t, e["docs/runner.md"], "Scene") {
		run("demo", "-headless -ticks 1 -entities 10 -scene "+scene, scene+": 1 tick")
	}
}
