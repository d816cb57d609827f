package main

import (
	"flag"
	"strings"
	"testing"
)

func TestAQueryGivesTheOptionsOfItsFlags(t *testing.T) {
	for query, args := range map[string]string{
		"":                                "",
		"overlay":                         "-overlay",
		"overlay=&autopilot=FALSE":        "-overlay -autopilot=false",
		"scene=match3&overlay=true":       "-scene match3 -overlay",
		"Scene=%53warm+&&entities=500000": "-scene swarm -entities 500000",
		"seed=1&seed=7&ticks=0":           "-seed 7 -ticks 0",
		"headless&json":                   "-headless -json",
		"utm_source=news&help&h&%25zz=%25%3Bx&=1": "",
	} {
		got, err := parseQuery(query)
		ok(t, err)
		want, err := parseOptions(strings.Fields(args))
		ok(t, err)
		equal(t, query, got, want)
	}
}

func TestABadQueryIsExplained(t *testing.T) {
	for query, want := range map[string]string{
		"scene=nope":       `unknown scene "nope"; the scenes are shooter`,
		"scene":            `unknown scene ""`,
		"entities=abc":     "entities=abc: in a browser it must be a whole number from 1 to 500000",
		"entities=0":       "from 1 to 500000",
		"entities=500001":  "from 1 to 500000",
		"ticks=-1":         "ticks=-1: it must be a whole number",
		"seed=100%25":      "seed=100%: it must be a whole number",
		"overlay=maybe":    "overlay must be true or false",
		"level=cave.tmx":   "-level works only on the desktop",
		"pprof=:6060":      "-pprof works only on the desktop",
		"screenshot=a.png": "-screenshot works only on the desktop",
	} {
		_, err := parseQuery(query)
		contains(t, err, want)
	}
}

func TestEveryFlagThatNamesAFileIsRefusedInAQuery(t *testing.T) {
	new(options).flags().VisitAll(func(f *flag.Flag) {
		if strings.Contains(f.Usage, "file") {
			_, err := parseQuery(f.Name + "=x")
			contains(t, err, "only on the desktop")
		}
	})
}
