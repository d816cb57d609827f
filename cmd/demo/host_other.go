//go:build !js

package main

import "os"

func readOptions() (options, error) { return parseOptions(os.Args[1:]) }

func newHost() host { return newBar() }
