package netplay

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"github.com/respawn-ecs/respawn/ecs/internal/bridge"
	"github.com/respawn-ecs/respawn/ecs/internal/digest"
	"github.com/respawn-ecs/respawn/ecs/netplay/internal/wire"
)

// helloEvery is how often a question is repeated until it is answered.
const helloEvery = 100 * time.Millisecond

// helloOf describes a game, before its first tick.
func helloOf(t *timeline, c *Config) wire.Hello {
	var systems uint64
	for system := range t.schedule.Timings() {
		systems = digest.Mix(systems, digest.String(system.Name))
	}
	key := sha256.Sum256([]byte(cmp.Or(c.Key, rand.Text())))
	return wire.Hello{
		Version: wire.Version, Spectate: c.Spectate, Players: c.Players, Quorum: c.Quorum, About: c.About, Key: [16]byte(key[:]),
		InputSize: t.inputs.size, Step: t.schedule.Step(), Start: t.sums.of(t.world).whole, Loaded: t.world.Tick() > 0,
		Name: c.Name, Build: buildSum(), Input: digest.String(t.inputs.shape), Systems: systems, Pools: bridge.SumPools(t.world),
	}
}

// buildSum stands for the commit or the version that the program was built from, whatever its
// platform. It is 0 if Go noted none, as under go run.
func buildSum() uint64 {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return digest.String(info.Main.Version)
	}
	return 0
}

// unlike says how a newcomer's game differs from that of a match, or is empty.
func unlike(ours, theirs *wire.Hello) string {
	switch {
	case ours.Name != theirs.Name:
		return fmt.Sprintf("the match is of another game or version: %q, not %q", brief(ours.Name), brief(theirs.Name))
	case ours.Build != theirs.Build && ours.Build != 0 && theirs.Build != 0:
		return "the match is of another build of the game"
	case ours.Input != theirs.Input || ours.InputSize != theirs.InputSize:
		return "the match has another input type"
	case ours.Step != theirs.Step:
		return fmt.Sprintf("the match has a step of %v, not %v", ours.Step, theirs.Step)
	case ours.Systems != theirs.Systems:
		return "the match was set up with other systems, by name and order; add those of one machine alone after Start"
	case ours.Pools != theirs.Pools:
		return "the match was set up with other pools or prefabs"
	case ours.Start != theirs.Start && !ours.Loaded && !theirs.Loaded:
		return "the match was set up with other entities or resources, as from another seed"
	}
	return ""
}

// brief cuts a name so that two fit in a refusal, quoted.
func brief(name string) string {
	name = printable(name)
	return strings.ToValidUTF8(name[:min(len(name), 40)], "")
}

// Ask returns how many seats the room at the end of conn has, and its [Config].About, so
// that a game can set its world up to match. conn can then go to [Start]. It waits for the
// answer, and a room that does not exist is [ErrRefused].
func Ask(ctx context.Context, conn Conn) (players int, about string, err error) {
	answer, err := ask(ctx, &line{conn: conn})
	if err != nil {
		return 0, "", fmt.Errorf("netplay: %w", err)
	}
	return answer.Players, answer.About, nil
}

func ask(ctx context.Context, l *line) (answer wire.Answer, err error) {
	const poll = 5 * time.Millisecond
	for waited := time.Duration(0); waited < patience && ctx.Err() == nil; waited += poll {
		if waited%helloEvery == 0 {
			l.send(&wire.Ask{Version: wire.Version})
		}
		switch packet, err := l.next(); {
		case err != nil:
			return answer, err
		case packet == nil:
			time.Sleep(poll)
		case wire.Kind(packet[0]) == wire.KindAnswer:
			return answer, l.in.Read(packet, &answer)
		case wire.Kind(packet[0]) == wire.KindRefusal:
			return answer, l.refusal(packet)
		}
	}
	return answer, cmp.Or(ctx.Err(), ErrDisconnected)
}
