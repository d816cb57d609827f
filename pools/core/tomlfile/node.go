// Package tomlfile holds what files of sizes, prefabs and bindings share: a parser
// whose values know where they were written, the rule for whole numbers, and the way
// that budgets are applied. A game has no need of it.
package tomlfile

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Kind is the sort of a value.
type Kind uint8

// The kinds. Date includes times.
const (
	Table Kind = iota
	Array
	String
	Number
	Bool
	Date
)

// Node is a value in a file.
type Node struct {
	// Key is its key in a table, or its index in an array.
	Key string
	// Text is a value that has no parts. A number is decimal, with no underscores.
	Text string
	// Parts are what a table or an array holds, in the order written.
	Parts []*Node
	Kind  Kind

	defined     bool // by a header or an =, and not only as the way to another key
	byHeaders   bool // it is an array of [[tables]]
	depth       uint8
	line, bytes int32 // bytes counts its key, and those of the tables that it lies in
	parent      *Node
}

// Sorted returns a table's parts in the order of their keys.
func (n *Node) Sorted() []*Node {
	return slices.SortedFunc(slices.Values(n.Parts), func(a, b *Node) int { return strings.Compare(a.Key, b.Key) })
}

var bareKey = regexp.MustCompile(`^[\w-]+$`)

// Errorf returns an error that begins with n's line, table and key.
func (n *Node) Errorf(format string, args ...any) error {
	place := ""
	for at := n; at.parent != nil; at = at.parent {
		key := at.Key
		if !bareKey.MatchString(key) {
			key = strconv.Quote(key)
		}
		switch {
		case at.parent.parent == nil:
			place = strings.TrimSpace("[" + key + "] " + strings.TrimPrefix(place, "."))
		case at.parent.Kind == Array:
			place = "[" + key + "]" + place
		default:
			place = "." + key + place
		}
	}
	return fmt.Errorf("line %d: %s: %w", n.line, place, fmt.Errorf(format, args...))
}

// Blame gives an error, if there is one, n's place.
func (n *Node) Blame(err error) error {
	if err == nil {
		return nil
	}
	return n.Errorf("%w", err)
}

// MustBe returns the error for a value that is not what is wanted.
func (n *Node) MustBe(wanted string) error {
	found := [...]string{
		Table: "a table", Array: "an array", String: fmt.Sprintf("the text %.60q", n.Text),
		Number: n.Text, Bool: n.Text, Date: "a date or time",
	}
	return n.Errorf("must be %s, not %.80s", wanted, found[n.Kind])
}

// Whole is the rule for whole numbers: a point or an exponent means what it does in
// any other number. So it returns "4" for "4.0" and for "0.4e1". It refuses "4.000", which is 4 to
// TOML and 4000 to much of the world. Text that is no such number comes back as it is.
func Whole(text string) (string, error) {
	f, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil || f != math.Trunc(f) || !strings.ContainsAny(text, ".eE"):
		return text, nil
	case strings.HasSuffix(text, ".000") && f != 0 && math.Abs(f) < 1000:
		return "", fmt.Errorf("%s is ambiguous; write %v or %[2]v000", text, f)
	case math.Abs(f) >= 1<<53:
		return "", fmt.Errorf("%v is too large to be exact; write a whole number with no point or exponent", f)
	}
	return strconv.FormatInt(int64(f), 10), nil
}
