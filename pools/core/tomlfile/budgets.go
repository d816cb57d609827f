package tomlfile

import (
	"errors"
	"slices"
	"strconv"

	"github.com/respawn-ecs/respawn/pools"
)

// Size reads one number of a budget.
func (n *Node) Size() (int, error) {
	digits, inexact := Whole(n.Text)
	switch size, err := strconv.Atoi(digits); {
	case n.Kind == Number && inexact != nil:
		return 0, n.Blame(inexact)
	case n.Kind != Number || errors.Is(err, strconv.ErrSyntax):
		return 0, n.MustBe("a whole number")
	case err != nil:
		return 0, n.Errorf("%s is out of range", digits)
	case size < 0:
		return 0, n.MustBe("0 or more")
	default:
		return size, nil
	}
}

// Pool is a pool whose budget a file can set.
type Pool interface {
	Config() pools.Config
	Configure(pools.Config) error
	Stats() pools.Stats
	Trim(keep int) int
	WarmUp(n int) int
}

// Budget is what a table gives a pool.
type Budget struct {
	Table  *Node
	Pool   Pool
	Config pools.Config
}

// Apply gives each pool its budget, as Tune does where there is one, and trims the
// idle to Warm. A pool can refuse a valid Config, at a limit that only it knows.
// The others then get back their budgets, and their numbers of idle.
func Apply(budgets []Budget) error {
	for _, b := range budgets {
		if err := b.Config.Validate(); err != nil {
			return b.Table.Blame(err)
		}
	}
	var undo []func() error
	for _, b := range budgets {
		old, idle := b.Pool.Config(), b.Pool.Stats().Idle
		if err := b.Table.Blame(b.Pool.Configure(b.Config)); err != nil {
			for _, step := range slices.Backward(undo) {
				err = errors.Join(err, step())
			}
			return err
		}
		undo = append(undo, func() error {
			err := b.Pool.Configure(old)
			b.Pool.Trim(idle)
			b.Pool.WarmUp(idle - b.Pool.Stats().Idle)
			return err
		})
	}
	for _, b := range budgets {
		if entities, ok := b.Pool.(interface{ Tune(pools.Config) error }); ok {
			_ = entities.Tune(b.Config) // it has just taken this budget
		}
		// Inside a loop a Trim waits, and would also drop what is recycled meanwhile.
		if s := b.Pool.Stats(); s.Idle > max(0, b.Config.Warm-s.Live) {
			b.Pool.Trim(b.Config.Warm - s.Live)
		}
	}
	return nil
}
