// Command objects uses an object pool and imports nothing else, for inline_test.go.
package main

import "github.com/respawn-ecs/respawn/pools"

func main() {
	p, _ := pools.New(pools.Config{}, pools.Hooks[int]{})
	r, _ := p.Get()
	p.Recycle(r)
}
