//go:build ignore

// Command copy gives package replace to the other parts of the module that need
// it. The module's top level has no internal folder for them to share.
package main

import (
	"log"
	"os"
)

func main() {
	source, err := os.ReadFile("internal/replace/replace.go")
	if err != nil {
		log.Fatal(err)
	}
	const header = "// Code generated from ecs/internal/replace. DO NOT EDIT.\n\n"
	for _, part := range []string{"../pools", "../cmd/demo"} {
		if err := os.WriteFile(part+"/internal/replace/replace_gen.go", []byte(header+string(source)), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
