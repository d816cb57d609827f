package main

import (
	"errors"
	"fmt"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/games"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/pools/sizes"
)

// session is one scene, and the measurements of its run.
type session struct {
	*scene.Scene
	meter meter
}

func newSession(name string, o options) (*session, error) {
	game, err := games.Open(name, o.Options)
	if err != nil {
		return nil, err
	}
	s := &session{Scene: game}
	s.Input.Manual = !o.autopilot
	s.meter.world = s.World
	return s, nil
}

// loadFiles reads the sizes last, so that they win over a save's.
func (s *session) loadFiles(o options) error {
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

func (s *session) saveFiles(o options) (err error) {
	if o.save != "" {
		err = s.World.SaveFile(o.save)
	}
	if o.writeSizes != "" {
		err = errors.Join(err, sizes.Write(o.writeSizes, s.Pools()))
	}
	return err
}
