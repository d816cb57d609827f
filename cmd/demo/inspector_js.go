package main

import "time"

// inspector lets every tick run, since a page has no port to serve one on.
type inspector struct{}

func newInspector(*session, string) (*inspector, error) { return &inspector{}, nil }

func (*inspector) Poll() bool                                   { return true }
func (*inspector) Elapsed(measured time.Duration) time.Duration { return measured }
func (*inspector) Guard(fn func()) (undone bool)                { fn(); return false }
func (*inspector) Watch(string, any)                            {}
func (*session) showIn(*inspector)                              {}
