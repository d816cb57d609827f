package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/games"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/ecs/netplay"
	"github.com/respawn-ecs/respawn/pools/sizes"
)

// session is one scene, and the measurements of its run.
type session struct {
	*scene.Scene
	meter meter
	match *match // nil unless netplay runs the ticks
}

// openSession returns the one that the flags ask for.
func openSession(interrupted context.Context, o options) (*session, error) {
	if o.join != "" {
		s, err := join(interrupted, o)
		if err != nil {
			return nil, fmt.Errorf("-join: %w", err)
		}
		return s, nil
	}
	if o.replay != "" {
		s, err := replay(o)
		if err != nil {
			return nil, fmt.Errorf("-replay: %w", err)
		}
		return s, nil
	}
	s, err := newSession(o.scene, o)
	if err == nil {
		err = s.loadFiles(o)
	}
	if err == nil && o.record != "" {
		err = s.startMatch(o, netplay.Config{})
	}
	return s, err
}

func newSession(name string, o options) (*session, error) {
	game, err := games.Open(name, o.Options)
	if err != nil {
		return nil, err
	}
	s := &session{Scene: game}
	s.Manual = !o.autopilot
	s.meter.world = s.World
	return s, nil
}

// loadFiles reads the sizes last, so that they win over a save's. The flags' files
// belong to the flags' scene, so it and saveFiles do nothing in another.
func (s *session) loadFiles(o options) error {
	if s.Name != o.scene {
		return nil
	}
	if o.load != "" {
		if err := s.Load(o.load); err != nil {
			return fmt.Errorf("-load: %w", err)
		}
	}
	if o.sizes == "" {
		return nil
	}
	defer s.World.Shrink()
	return sizes.Load(o.sizes, s.Pools())
}

// jumped must follow a rewind or a load.
func (s *session) jumped() {
	s.meter.recount()
	s.Jumped()
}

func (s *session) saveFiles(o options) (err error) {
	if s.match == nil && s.Name != o.scene { // a match chooses its scene, and stays in it
		return nil
	}
	if o.save != "" {
		err = s.World.SaveFile(o.save)
	}
	if o.writeSizes != "" {
		err = errors.Join(err, sizes.Write(o.writeSizes, s.Pools()))
	}
	return err
}

// reload takes in a change to the -prefabs file, and tells of it.
func (s *session) reload(tell func(done string, err error)) {
	if reloaded, err := s.Reload(); reloaded || err != nil {
		tell("reloaded the prefabs", err)
	}
}
