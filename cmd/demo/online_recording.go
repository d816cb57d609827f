package main

import (
	"bufio"
	"bytes"
	"fmt"
	"net/url"
	"os"
	"strconv"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs/netplay"
)

// recordingFile leaves its path alone until the match has begun, so that a run
// that fails before then keeps an older file. A nil one does nothing.
type recordingFile struct {
	path  string
	early bytes.Buffer
	file  *os.File
}

func (r *recordingFile) Write(data []byte) (int, error) {
	if r.file == nil {
		return r.early.Write(data)
	}
	return r.file.Write(data)
}

func (r *recordingFile) create() (err error) {
	if r == nil {
		return nil
	}
	if r.file, err = os.Create(r.path); err == nil {
		_, err = r.early.WriteTo(r.file)
	}
	if err != nil {
		return fmt.Errorf("-record: %w", err)
	}
	return nil
}

func (r *recordingFile) close() error {
	if r == nil || r.file == nil {
		return nil
	}
	return r.file.Close()
}

// replay sets up the game of a recording.
func replay(o options) (*session, error) {
	file, err := os.Open(o.replay)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it is only read
	recording, err := netplay.ReadRecording(bufio.NewReader(file))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", o.replay, err)
	}
	if err := o.adopt(recording.About); err != nil {
		return nil, err
	}
	s, err := newSession(o.scene, o)
	if err != nil {
		return nil, err
	}
	player, err := netplay.Replay[components.Inputs](s.World, s.Schedule, recording, gameName)
	if err != nil {
		return nil, err
	}
	// A player stays on a little after the tick that it reports, and that is where a replay should stop.
	end := int64(recording.End)
	about, _ := url.ParseQuery(recording.About) // adopt has checked it
	if reported, err := strconv.ParseInt(about.Get("ticks"), 10, 64); err == nil && reported >= int64(recording.First) {
		end = min(end, reported)
	}
	s.Follow(player)
	s.followMatch(match{watching: true}, min(o.ticksOr(end), int64(recording.End)))
	return s, nil
}
