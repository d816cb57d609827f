package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/games"
)

const (
	usualPeers = 2
	maxDelay   = 15
	maxLag     = time.Second
	maxLoss    = 0.9
)

type onlineOptions struct {
	serve, join, record, replay string
	peers, delay                int
	spectate                    bool
	lag                         time.Duration
	loss                        float64
}

func (o *onlineOptions) setLag(text string) (err error) {
	if o.lag, err = time.ParseDuration(text); err != nil || o.lag < 0 || o.lag > maxLag {
		return fmt.Errorf("it must be a time with its unit, such as 60ms, of up to %v", maxLag)
	}
	return nil
}

func (o *onlineOptions) setLoss(text string) (err error) {
	if o.loss, err = strconv.ParseFloat(text, 64); err != nil || !(o.loss >= 0 && o.loss <= maxLoss) {
		return fmt.Errorf("it must be a number from 0 to %v", maxLoss)
	}
	return nil
}

// alterations are the flags that make one machine's game differ from another's.
const alterations = " level prefabs sizes inspect"

// clashes lists the flags that each one cannot go with.
var clashes = []struct{ flag, does, others string }{
	{"serve", "only relays", "join record replay ticks json screenshot overlay autopilot load save write-sizes cpuprofile memprofile trace pprof" + alterations},
	{"replay", "plays the game as it was recorded", "join record scene seed load" + alterations},
	{"join", "plays the same game as the other players", "load save" + alterations},
	{"record", "keeps only the start and the input", alterations},
	{"spectate", "gives no input", "delay autopilot"},
}

// checkOnline refuses flags that make no sense together, and chooses the scene that they imply.
func (o *options) checkOnline(given []string) error {
	has := func(name string) bool { return slices.Contains(given, name) }
	for name, value := range map[string]string{"serve": o.serve, "join": o.join, "record": o.record, "replay": o.replay} {
		if has(name) && value == "" {
			return fmt.Errorf("-%s is empty; see -help", name)
		}
	}
	for _, c := range clashes {
		for other := range strings.FieldsSeq(c.others) {
			if has(c.flag) && has(other) {
				return fmt.Errorf("-%s %s, so it cannot go with -%s", c.flag, c.does, other)
			}
		}
	}
	for _, name := range []string{"spectate", "delay", "lag", "loss"} {
		if has(name) && o.join == "" {
			return fmt.Errorf("-%s is for a match online, so it needs -join", name)
		}
	}
	if has("peers") && o.serve+o.join == "" {
		return errors.New("-peers is for a match online, so it needs -serve or -join")
	}
	if o.serve+o.join+o.record == "" {
		return nil
	}
	if has("scene") && o.scene != games.Online {
		return cmp.Or(games.Check(o.scene), fmt.Errorf("%s cannot be played online or recorded; only %s can", o.scene, games.Online))
	}
	o.scene = games.Online
	return nil
}
