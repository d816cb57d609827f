package main

// startProfiles has nothing to start: a page has no files or ports, so parseQuery refuses those flags.
func startProfiles(options) (stop func() error, err error) { return func() error { return nil }, nil }
