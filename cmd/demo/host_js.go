package main

import (
	"os"
	"syscall/js"
)

// shell is the object that web/index.html defines. A page of someone's own has
// none, and passes the flags and gets the bar as a desktop does.
var shell = js.Global().Get("respawn")

func readOptions() (options, error) {
	if !shell.Truthy() {
		return parseOptions(os.Args[1:])
	}
	return parseQuery(js.Global().Get("location").Get("search").String())
}

func newHost() host {
	if !shell.Truthy() {
		return newBar()
	}
	return newPage()
}
