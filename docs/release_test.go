package docs_test

import (
	"archive/zip"
	"bytes"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// The changelog's first "Upgrading from" names the last release, and has the steps from it.
func TestTheLastReleasesDocsWorkAfterTheUpgradeSteps(t *testing.T) {
	_, section, found := strings.Cut(today["docs/changelog.md"], "\n### Upgrading from ")
	if !found {
		t.Fatal(`the changelog has no heading "Upgrading from COMMIT"`)
	}
	section, _, _ = strings.Cut(section, "\n## ")
	commit, steps, _ := strings.Cut(section, "\n")

	archive := filter(t, "", "git", "-C", "..", "archive", "--format=zip", commit, "README.md", "docs")
	released := readEdition(must(zip.NewReader(strings.NewReader(archive), int64(len(archive)))))
	for name, text := range released {
		released[name] = upgrade(t, steps, name, text)
	}
	released.check(t)
}

// filter returns what a command prints, given some input.
func filter(t *testing.T, input string, command ...string) string {
	t.Helper()
	var complaints bytes.Buffer
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &complaints
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%q: %v\n%s%s", command, err, &complaints, input)
	}
	return string(out)
}

var gofmtRule = regexp.MustCompile(`(?m)^gofmt -w -r '(.+)' \.$`)

// upgrade applies the steps to a page or a Go file, in order.
func upgrade(t *testing.T, steps, name, text string) string {
	for _, step := range fenced.FindAllStringSubmatch(steps, -1) {
		if step[1] == "diff" {
			text = patch(t, step[2], text)
		}
		for _, rule := range gofmtRule.FindAllStringSubmatch(step[2], -1) {
			text = editGo(name, text, func(code string) string { return rewrite(t, rule[1], code) })
		}
	}
	return text
}

// rewrite lends a package clause to code that has none, since gofmt -r passes over such code.
func rewrite(t *testing.T, rule, code string) string {
	clause := "package page\n\n"
	if packageClause.MatchString(code) {
		clause = ""
	}
	return strings.TrimPrefix(filter(t, clause+code, "gofmt", "-r", rule), clause)
}

// editGo changes a Go file, or each Go block of a page.
func editGo(name, text string, edit func(string) string) string {
	if strings.HasSuffix(name, ".go") {
		return edit(text)
	}
	return fenced.ReplaceAllStringFunc(text, func(block string) string {
		if m := fenced.FindStringSubmatch(block); m[1] == "go" {
			return "```go\n" + edit(m[2]) + "```"
		}
		return block
	})
}

// patch replaces the old side of each hunk with its new side, wherever it stands
// and however it is spaced. Empty lines part the hunks.
func patch(t *testing.T, diff, text string) string {
	for hunk := range strings.SplitSeq(diff, "\n\n") {
		var before, after string
		for line := range strings.Lines(hunk) {
			if line[0] != '+' {
				before += line[1:]
			}
			if line[0] != '-' {
				after += line[1:]
			}
		}
		words := strings.Fields(regexp.QuoteMeta(before))
		if len(words) == 0 {
			t.Fatalf("this hunk needs an old line, to say where it goes:\n%s", hunk)
		}
		text = regexp.MustCompile(strings.Join(words, `\s+`)).ReplaceAllLiteralString(text, strings.TrimSpace(after))
	}
	return text
}

func TestUpgradeStepsApplyInOrderToCodeAndLeaveProse(t *testing.T) {
	const (
		steps = "```sh\ngofmt -w -r 'old(x) -> next(x, 1)' .\n```\n```diff\n next(2, 1)\n-gone()\n+come()\n\n-size = 1\n+room = 1\n```\n"
		page  = "old(2)\n```go\nfunc f() {\n\told(2)\n\tgone()\n\tgone()\n}\n```\n```toml\nsize  = 1\n```\n"
		want  = "old(2)\n```go\nfunc f() {\n\tnext(2, 1)\ncome()\n\tgone()\n}\n```\n```toml\nroom = 1\n```\n"
	)
	if got := upgrade(t, steps, "page.md", page); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
