//go:build !amd64 || purego

package space

func (c *circles) touch(probes []probe, out []Pair) (left []probe, found int) {
	return c.touchPortably(probes, out)
}
