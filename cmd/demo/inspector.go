//go:build !js

package main

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/art"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/local"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs/inspect"
)

// inspector has a name here so that a browser's build can do without its package.
type inspector = inspect.Inspector

// newInspector serves one if there is an address. If not, nobody can reach it,
// and it only lets every tick run.
func newInspector(s *session, address string) (*inspector, error) {
	if address == "" {
		return inspect.New(s.World, s.Schedule), nil
	}
	listener, err := local.Listen(address)
	if err != nil {
		return nil, fmt.Errorf("-inspect: %w", err)
	}
	token := ""
	if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		token = rand.Text()
		fmt.Fprintln(os.Stderr, "demo: other machines can reach the inspector, so it asks for the password", token)
	}
	in := inspect.New(s.World, s.Schedule, inspect.WithToken(token))
	in.NameImages(art.Names()...)
	s.showIn(in)
	serve("-inspect", listener, in)
	fmt.Fprintf(os.Stderr, "demo: the inspector is at http://%s/\n", listener.Addr())
	return in, nil
}

// showIn turns an inspector to s.
func (s *session) showIn(in *inspector) {
	in.Attach(s.World, s.Schedule)
	for name, pool := range s.Objects() {
		in.Watch(name, pool)
	}
	for _, picture := range s.Pictures() {
		in.NameImages(picture.Name)
	}
	if animated, is := s.Game.(interface{ Clips() []components.Clip }); is {
		for _, clip := range animated.Clips() {
			in.NameClips(clip.Name)
		}
	}
}
