package prefabs

import (
	"encoding"
	"errors"
	"reflect"
	"strconv"
	"strings"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/internal/codec"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/pools/core/tomlfile"
)

// inSeconds has the stock fields that take a duration as well as a number.
var inSeconds = map[reflect.Type][]string{
	reflect.TypeFor[components.Animation](): {"Elapsed"},
	reflect.TypeFor[components.Emitter]():   {"Interval", "Wait"},
	reflect.TypeFor[components.Lifetime]():  {"Remaining"},
	reflect.TypeFor[components.Tile]():      {"Seconds"},
}

// decodeText handles the types that are written as one value, and reports whether v has one.
func (d *decoder) decodeText(n *tomlfile.Node, v reflect.Value) (done bool, err error) {
	switch to := v.Addr().Interface().(type) {
	case *ecs.Entity:
		return true, n.Errorf("a file cannot name an entity; set it after spawning")
	case *ecs.Pool:
		return true, n.Errorf("a component must hold a *ecs.Pool, and not the pool itself")
	case **ecs.Pool:
		*to, err = d.pool(n)
		return true, err
	case *components.Image:
		*to = components.ImageNamed(n.Text)
		return true, mustBeText(n, "an image's name")
	case *components.ClipName:
		*to = components.ClipNamed(n.Text)
		return true, mustBeText(n, "a clip's name")
	case *components.Edge:
		return true, set(n, codec.Edge, v)
	case *components.Layout:
		return true, set(n, codec.Layout, v)
	case *components.BlendMode:
		return true, set(n, codec.BlendMode, v)
	case *pools.Overflow:
		return true, set(n, codec.Overflow, v)
	}
	_, parses := v.Addr().Interface().(encoding.TextUnmarshaler)
	switch c := codec.For(v.Type()); {
	case n.Kind == tomlfile.Table && v.Kind() == reflect.Struct:
		return false, nil
	case parses:
		return true, d.unmarshal(n, v)
	case c != nil:
		return true, set(n, c, v)
	case v.Kind() == reflect.String:
		v.SetString(n.Text)
		return true, mustBeText(n, "text")
	}
	return false, nil
}

func mustBeText(n *tomlfile.Node, what string) error {
	if n.Kind != tomlfile.String {
		return n.MustBe(what + " in quotes")
	}
	return nil
}

// set is c.Set, with TOML's rule that numbers and bools have no quotes and the rest do.
func set(n *tomlfile.Node, c *codec.Codec, v reflect.Value) error {
	fits := n.Kind == tomlfile.String
	switch c.Kind {
	case "number":
		fits = n.Kind == tomlfile.Number && !strings.HasSuffix(n.Text, "nan")
	case "bool":
		fits = n.Kind == tomlfile.Bool
	case "duration":
		fits = fits || n.Text == "0"
	}
	if !fits {
		return n.MustBe(c.Want)
	}
	switch err := c.Set(v, n.Text); {
	case !errors.Is(err, codec.ErrMismatch):
		return n.Blame(err)
	case c.Choices != nil:
		return n.Errorf("must be %s, not %.60q%s", c.Want, n.Text, nearest(n.Text, c.Choices))
	}
	return n.MustBe(c.Want)
}

// pool returns nil for "", and for a pool that has yet to be made.
func (d *decoder) pool(n *tomlfile.Node) (*ecs.Pool, error) {
	if err := mustBeText(n, "a pool's name"); err != nil || n.Text == "" {
		return nil, err
	}
	i, err := d.pools.find(n.Text)
	if err != nil {
		return nil, n.Blame(err)
	}
	p := d.world.PoolNamed(d.pools.list[i])
	d.metNewPool = d.metNewPool || p == nil
	return p, nil
}

type text struct {
	typ     reflect.Type
	written string
}

// unmarshal asks a type about each text only once. So a second pass over a file,
// which comes after the world has changed, cannot fail.
func (d *decoder) unmarshal(n *tomlfile.Node, v reflect.Value) error {
	if err := mustBeText(n, "text"); err != nil {
		return err
	}
	key := text{v.Type(), n.Text}
	if !d.parsed[key].IsValid() {
		made := reflect.New(v.Type()).Elem()
		if err := codec.Unmarshal(made, n.Text); err != nil {
			return n.Blame(err)
		}
		d.parsed[key] = made
	}
	v.Set(d.parsed[key])
	return n.Blame(d.left.spend(0, int64(len(n.Text)))) // it may keep about that much
}

// keyOf returns an entry's key as a value for a map's key type.
func keyOf(entry *tomlfile.Node, typ reflect.Type) *tomlfile.Node {
	key := *entry
	key.Kind, key.Text, key.Parts = tomlfile.String, entry.Key, nil
	_, parses := reflect.New(typ).Interface().(encoding.TextUnmarshaler)
	isText := parses || typ.Kind() == reflect.String || typ == reflect.TypeFor[components.Image]() || typ == reflect.TypeFor[components.ClipName]()
	if whole, err := strconv.ParseInt(entry.Key, 10, 64); err == nil && !isText {
		key.Kind, key.Text = tomlfile.Number, strconv.FormatInt(whole, 10)
	}
	return &key
}
