package main

import (
	"cmp"
	"flag"
	"fmt"
	"net/url"
	"strconv"
	"strings"
)

// browserEntities is the most that a web page accepts. docs/runner.md gives the memory that it takes.
const browserEntities = 500_000

// parseQuery reads the flags in a web page's query string. Links gather other
// parameters on their travels, so it ignores those that are no flag.
func parseQuery(query string) (options, error) {
	var args []string
	flags := new(options).flags()
	for pair := range strings.SplitSeq(strings.TrimPrefix(query, "?"), "&") {
		name, value, _ := strings.Cut(pair, "=")
		f := flags.Lookup(strings.ToLower(unescape(name)))
		if f == nil {
			continue
		}
		value, err := checkParameter(f, unescape(value))
		if err != nil {
			return options{}, fmt.Errorf("%s: %w", unescape(pair), err)
		}
		args = append(args, "-"+f.Name+"="+value)
	}
	return parseOptions(args)
}

// unescape leaves a stray % as it is, as a browser does.
func unescape(text string) string {
	plain, _ := url.QueryUnescape(text)
	return strings.TrimSpace(cmp.Or(plain, text))
}

// checkParameter returns the value to give a flag.
func checkParameter(f *flag.Flag, value string) (string, error) {
	switch kind, _ := flag.UnquoteUsage(f); {
	case kind == "":
		value = cmp.Or(strings.ToLower(value), "true")
		if f.Value.Set(value) != nil {
			return "", fmt.Errorf("%s must be true or false", f.Name)
		}
	case f.Name == "entities":
		if n, err := strconv.ParseUint(value, 10, 64); err != nil || n < 1 || n > browserEntities {
			return "", fmt.Errorf("in a browser it must be a whole number from 1 to %d", browserEntities)
		}
	case kind != "N" && kind != "name":
		return "", fmt.Errorf("a web page has no files or ports, so -%s works only on the desktop", f.Name)
	}
	return value, f.Value.Set(value)
}
