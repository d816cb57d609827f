package main

import (
	"context"
	"errors"
)

func runRelay(context.Context, options) error { return errors.New("a web page cannot serve a match") }
