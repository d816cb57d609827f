package main

import (
	"os"
	"runtime/debug"
	"syscall/js"
)

// rewindEntities is less than a desktop's, since a phone's browser has little memory.
const rewindEntities = 1_000_000

// shell is the object that web/index.html defines. A page of someone's own has
// none, and passes the flags and gets the bar as a desktop does.
var shell = js.Global().Get("respawn")

func readOptions() (options, error) {
	if !shell.Truthy() {
		return parseOptions(os.Args[1:])
	}
	o, err := parseQuery(js.Global().Get("location").Get("search").String())
	if err == nil && o.headless {
		await(shell.Call("showHeadless"))
	}
	return o, err
}

func newHost() host {
	if !shell.Truthy() {
		return newBar()
	}
	debug.SetGCPercent(25) // WebAssembly never gives memory back, so garbage must not pile up
	return newPage()
}
