package main

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// browserEntities is the most that a web page accepts. WebAssembly has at most 4 GiB, and in
// Chromium a swarm of this size takes 720 MB, or 1,180 MB after a save, a load and a restart.
const browserEntities = 500_000

// parseQuery reads the flags in a web page's query string. Links gather other
// parameters on their travels, so it ignores those that are no flag.
func parseQuery(query string) (options, error) {
	parameters, err := url.ParseQuery(query)
	if err != nil {
		return options{}, err
	}
	var args []string
	flags := new(options).flags()
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		if f, given := flags.Lookup(strings.ToLower(strings.TrimSpace(name))), parameters[name]; f != nil {
			last := strings.TrimSpace(given[len(given)-1])
			value, err := checkParameter(f, last)
			if err != nil {
				return options{}, fmt.Errorf("%s=%s: %w", name, last, err)
			}
			args = append(args, "-"+f.Name+"="+value)
		}
	}
	return parseOptions(args)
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
	case kind == "file" || kind == "address":
		return "", fmt.Errorf("a web page has no files or ports, so -%s works only on the desktop", f.Name)
	}
	return value, f.Value.Set(value)
}
