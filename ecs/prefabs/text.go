package prefabs

import (
	"encoding"
	"encoding/hex"
	"fmt"
	"image/color"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

// The stock types are read here, since methods on them would change how they are saved.

// words has the names of each stock enumeration's values, in order.
var words = map[reflect.Type]*names{
	reflect.TypeFor[pools.Overflow]():  newNames("overflow", "reject", "evict-oldest", "grow"),
	reflect.TypeFor[components.Edge](): newNames("edge", "despawn", "wrap", "bounce"),
}

// inSeconds has the stock fields that take a duration as well as a number.
var inSeconds = map[reflect.Type][]string{
	reflect.TypeFor[components.Animation](): {"Elapsed"},
	reflect.TypeFor[components.Emitter]():   {"Interval", "Wait"},
	reflect.TypeFor[components.Lifetime]():  {"Remaining"},
	reflect.TypeFor[components.Tile]():      {"Seconds"},
}

// decodeText handles the types that are written as text, and reports whether v has one.
func (d *decoder) decodeText(n node, v reflect.Value) (done bool, err error) {
	if known := words[v.Type()]; known != nil {
		i, err := n.word(known)
		v.SetUint(uint64(i))
		return true, err
	}
	switch to := v.Addr().Interface().(type) {
	case *ecs.Entity:
		err = n.errorf("a file cannot name an entity; set it after spawning")
	case *ecs.Pool:
		err = n.errorf("a component must hold a *ecs.Pool, and not the pool itself")
	case **ecs.Pool:
		*to, err = d.pool(n)
	case *components.Image:
		*to, err = n.image()
	case *time.Duration:
		*to, err = n.duration()
	case *color.NRGBA, *color.RGBA:
		if n.isTable() {
			return false, nil
		}
		err = n.setColour(v)
	case encoding.TextUnmarshaler:
		if n.isTable() && v.Kind() == reflect.Struct {
			return false, nil
		}
		err = d.unmarshal(n, v)
	default:
		return false, nil
	}
	return true, err
}

// word also takes "EvictOldest" and "evict_oldest" for "evict-oldest".
func (n node) word(known *names) (int, error) {
	written, isText := n.value.(string)
	if !isText {
		return 0, n.mustBe(`one of "` + strings.Join(known.list, `", "`) + `"`)
	}
	for i, word := range known.list {
		if strings.EqualFold(joined.Replace(word), joined.Replace(written)) {
			return i, nil
		}
	}
	_, err := known.find(written)
	return 0, n.errorf("%w, of %q", err, known.list)
}

var joined = strings.NewReplacer("-", "", "_", "", " ", "")

// pool returns nil for "", and for a pool that has yet to be made.
func (d *decoder) pool(n node) (*ecs.Pool, error) {
	written, isText := n.value.(string)
	if !isText {
		return nil, n.mustBe("a pool's name, in quotes")
	}
	if written == "" {
		return nil, nil
	}
	i, err := d.pools.find(written)
	if err != nil {
		return nil, n.blame(err)
	}
	p := d.world.PoolNamed(d.pools.list[i])
	d.metNewPool = d.metNewPool || p == nil
	return p, nil
}

func (n node) image() (components.Image, error) {
	if name, isText := n.value.(string); isText {
		return components.ImageNamed(name), nil
	}
	return 0, n.mustBe("an image's name, in quotes")
}

func (n node) duration() (time.Duration, error) {
	written, _ := n.value.(string)
	span, err := time.ParseDuration(written)
	if err != nil && n.value != int64(0) {
		return 0, n.mustBe(`a duration with its unit, such as "1.5s" or "200ms"`)
	}
	return span, nil
}

func (n node) setColour(v reflect.Value) error {
	written, _ := n.value.(string)
	digits, marked := strings.CutPrefix(written, "#")
	b, err := hex.DecodeString(digits)
	if !marked || err != nil || len(b) != 3 && len(b) != 4 {
		return n.mustBe(`a colour, as "#rrggbb" or "#rrggbbaa"`)
	}
	b = append(b, 0xff)
	var colour color.Color = color.NRGBA{R: b[0], G: b[1], B: b[2], A: b[3]}
	if v.Type() == reflect.TypeFor[color.RGBA]() {
		colour = color.RGBAModel.Convert(colour)
	}
	v.Set(reflect.ValueOf(colour))
	return nil
}

type text struct {
	typ     reflect.Type
	written string
}

// unmarshal asks a type about each text only once. So a second pass over a file,
// which comes after the world has changed, cannot fail.
func (d *decoder) unmarshal(n node, v reflect.Value) error {
	written, isText := n.value.(string)
	if !isText {
		return n.mustBe("text in quotes")
	}
	key := text{v.Type(), written}
	if !d.parsed[key].IsValid() {
		made := reflect.New(v.Type())
		if err := unmarshalText(made.Interface().(encoding.TextUnmarshaler), written); err != nil {
			return n.blame(err)
		}
		d.parsed[key] = made.Elem()
	}
	v.Set(d.parsed[key])
	return n.blame(d.left.spend(0, int64(len(written)))) // it may keep about that much
}

// unmarshalText keeps a slip in a watched file from ending the game.
func unmarshalText(to encoding.TextUnmarshaler, written string) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the UnmarshalText of %T panicked on %.60q: %v", to, written, cause)
		}
	}()
	return to.UnmarshalText([]byte(written))
}

// keyFor returns n's key as a value for a map's key type.
func (n node) keyFor(typ reflect.Type) node {
	n.value = n.key
	_, parses := reflect.New(typ).Interface().(encoding.TextUnmarshaler)
	isText := parses || typ.Kind() == reflect.String || typ == reflect.TypeFor[components.Image]()
	if whole, err := strconv.ParseInt(n.key, 10, 64); err == nil && !isText {
		n.value = whole
	}
	return n
}
