//go:build !js

package main

import "os"

// A world too large to keep every tick of within this many entities keeps fewer for a rewind.
const rewindEntities = 3_000_000

func readOptions() (options, error) { return parseOptions(os.Args[1:]) }

func newHost() host { return newBar() }
