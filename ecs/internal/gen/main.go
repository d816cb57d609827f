// Command gen writes arity_gen.go: the typed shells of queries, rows and
// spawners, one set for each number of component types.
package main

import (
	"bytes"
	_ "embed"
	"go/format"
	"log"
	"os"
	"strconv"
	"strings"
	"text/template"
)

//go:embed arity.tmpl
var source string

// arity is the template's data for one number of component types.
type arity struct{ N int }

// Wide reports whether a row is a table.WideRow.
func (a arity) Wide() bool { return a.N > 4 }

// Each repeats pattern for each type, with $T as its name, $v as a variable's
// name and $i as its index.
func (a arity) Each(pattern, separator string) string {
	parts := make([]string, a.N)
	for i := range parts {
		parts[i] = strings.NewReplacer("$T", "ABCDEFGH"[i:i+1], "$v", "abcdefgh"[i:i+1], "$i", strconv.Itoa(i)).Replace(pattern)
	}
	return strings.Join(parts, separator)
}

// List is Each with commas.
func (a arity) List(pattern string) string { return a.Each(pattern, ", ") }

// Lines is Each with line breaks.
func (a arity) Lines(pattern string) string { return a.Each(pattern, "\n") }

func main() {
	var out bytes.Buffer
	if err := template.Must(template.New("").Parse(source)).Execute(&out, []arity{{1}, {2}, {3}, {4}, {5}, {6}, {7}, {8}}); err != nil {
		log.Fatal(err)
	}
	code, err := format.Source(out.Bytes())
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile("arity_gen.go", code, 0o644); err != nil {
		log.Fatal(err)
	}
}
