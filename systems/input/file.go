package input

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/respawn-ecs/respawn/pools/core"
	"github.com/respawn-ecs/respawn/pools/core/tomlfile"
)

const deadZoneKey = "dead_zone"

var fileLimits = tomlfile.Limits{Keys: 1000, KeyBytes: 200, Errorf: fmt.Errorf}

// Save writes the bindings and the dead zone as TOML. If it fails, an older file is as it was.
func (c *Controls) Save(path string) error {
	text, _ := c.MarshalText()
	if err := core.ReplaceFile(path, bytes.NewReader(text)); err != nil {
		return fmt.Errorf("input: %s: %w", path, err)
	}
	return nil
}

// Load reads a file that Save wrote, or a person did. What it leaves out stays as it is, and
// after an error everything does. If there is no file, the error is fs.ErrNotExist.
//
// A file may have 1 MiB and 1,000 keys.
func (c *Controls) Load(path string) error {
	text, err := tomlfile.ReadFile(path)
	if err == nil {
		err = c.UnmarshalText(text)
	}
	if err != nil {
		return fmt.Errorf("input: %s: %w", path, err)
	}
	return nil
}

// MarshalText returns what Save writes, for a place with no files. Its error is always nil.
func (c *Controls) MarshalText() ([]byte, error) {
	text := fmt.Appendf(nil, "# How much of a stick's travel counts as none, from 0 to %v.\n%s = %v\n", maxDeadZone, deadZoneKey, c.deadZone)
	for i := range c.players {
		text = fmt.Appendf(text, "\n[%s]\n", tableOf(i))
		for _, a := range c.actions {
			var names []string
			for _, bound := range c.find(i, a.Bit).bound {
				names = append(names, strconv.Quote(bound.String()))
			}
			text = fmt.Appendf(text, "%s = [%s]\n", a.Name, strings.Join(names, ", "))
		}
	}
	return text, nil
}

func tableOf(player int) string { return "player" + strconv.Itoa(player+1) }

// UnmarshalText is Load for the contents of a file.
func (c *Controls) UnmarshalText(text []byte) error {
	top, err := tomlfile.Parse(text, fileLimits)
	if err != nil {
		return err
	}
	keys := []string{deadZoneKey}
	for i := range c.players {
		keys = append(keys, tableOf(i))
	}
	deadZone, changes := c.deadZone, map[*action][]control{}
	err = eachPart(top, keys, func(i int, n *tomlfile.Node) error {
		if i > 0 {
			return c.readPlayer(i-1, n, changes)
		}
		share, err := strconv.ParseFloat(n.Text, 32)
		if deadZone = float32(share); err != nil || n.Kind != tomlfile.Number || !validDeadZone(deadZone) {
			return n.MustBe(fmt.Sprint("a number from 0 to ", maxDeadZone))
		}
		return nil
	})
	if err != nil {
		return err
	}
	c.deadZone = deadZone
	for a, controls := range changes {
		a.bind(controls)
	}
	return nil
}

func (c *Controls) readPlayer(player int, table *tomlfile.Node, changes map[*action][]control) error {
	if table.Kind != tomlfile.Table {
		return table.MustBe("a table of actions")
	}
	var keys []string
	for _, a := range c.actions {
		keys = append(keys, a.Name)
	}
	return eachPart(table, keys, func(i int, n *tomlfile.Node) (err error) {
		names := n.Parts
		if n.Kind != tomlfile.Array {
			names = []*tomlfile.Node{n}
		}
		var controls []control
		for _, name := range names {
			if name.Kind != tomlfile.String {
				return name.MustBe(`the name of a key or a button in quotes, such as "Space"`)
			}
			if controls, err = appendNamed(controls, strings.TrimSpace(name.Text)); err != nil {
				return name.Blame(err)
			}
		}
		changes[c.find(player, c.actions[i].Bit)] = controls
		return nil
	})
}

// eachPart calls read with each part of a table, and the index of its key, which may be in any letter case.
func eachPart(table *tomlfile.Node, keys []string, read func(int, *tomlfile.Node) error) error {
	seen := make([]bool, len(keys))
	for _, n := range table.Parts {
		i := slices.Index(keys, strings.ToLower(n.Key))
		if i < 0 {
			return n.Errorf("unknown name; here the game has %s", strings.Join(keys, ", "))
		}
		if seen[i] {
			return n.Errorf("it is given twice")
		}
		seen[i] = true
		if err := read(i, n); err != nil {
			return err
		}
	}
	return nil
}
