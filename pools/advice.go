package pools

import "fmt"

// Verdict is what a run says about a pool's size.
type Verdict uint8

const (
	// RightSize served the run without making or refusing anything.
	RightSize Verdict = iota
	// TooSmall had to make, refuse or evict.
	TooSmall
	// TooLarge held more than twice what the run needed.
	TooLarge
	// Mismatched got back so little that there was hardly anything to reuse.
	Mismatched
)

// String returns the verdict in lower-case words.
func (v Verdict) String() string {
	if v > Mismatched {
		return fmt.Sprintf("Verdict(%d)", uint8(v))
	}
	return [...]string{"right size", "too small", "too large", "mismatched"}[v]
}

// Advice is a judgement of one pool after one run.
type Advice struct {
	_       struct{}
	Verdict Verdict
	// Reason is a plain sentence with the figures.
	Reason string
	// Config is valid, has the same Overflow, and repeats the run with no miss.
	Config Config
}

// Below this many objects, neither waste nor a rate says anything.
const fewObjects = 32

// Advise judges a pool from the budget that it ran under and its statistics at
// the end of a typical run. It recommends the peak plus a quarter. It raises
// Max only where the run reached it, and never lowers it, since Max is a rule
// of the game as well as a size.
//
// The peak is the most that were live at once. The verdict is:
//   - [TooSmall] after misses, rejections or evictions. For the last two it recommends
//     the peak plus that many, at most doubling it, so measure again.
//   - [TooLarge] if the pool held over twice its peak, and at least 32 could go.
//   - [Mismatched] if at least 32 were handed out, and under a tenth came back.
//   - [RightSize] otherwise.
func Advise(c Config, s Stats) Advice {
	gets, denied := s.Hits+s.Misses, s.Rejected+s.Evicted
	returned := gets - min(gets, uint64(max(0, s.Live)))
	want := s.Peak + (s.Peak+3)/4
	if denied > 0 {
		// The true demand is unknown, but it is at most the peak plus the denied.
		want = s.Peak + int(min(denied, uint64(max(s.Peak, 1))))
	} else if c.Max > 0 && (c.Overflow != Grow || s.Peak < c.Max) {
		want = min(want, max(c.Max, s.Peak))
	}
	a := Advice{Verdict: TooSmall, Config: sized(c, min(want, MaxSize))}
	held := max(c.Warm, s.Live+s.Idle)
	switch {
	case gets >= fewObjects && returned < gets/10:
		a.Verdict = Mismatched
		a.Reason = fmt.Sprintf("Only %d of %d came back, so there is little to reuse: look for a leak, or do not pool these.", returned, gets)
		if s.Misses+denied == 0 && held <= 2*want {
			a.Config = c
		}
	case s.Rejected > 0:
		a.Reason = fmt.Sprintf("It refused %d of %d requests at its Max of %d; unless that cap is meant, raise it and measure again.", s.Rejected, gets+s.Rejected, c.Max)
	case s.Evicted > 0:
		a.Reason = fmt.Sprintf("It evicted %d to stay within its Max of %d; unless that cap is meant, raise it and measure again.", s.Evicted, c.Max)
	case s.Misses > 0:
		a.Reason = fmt.Sprintf("It had to make %d during the run, which peaked at %d live with %d warm.", s.Misses, s.Peak, c.Warm)
	case held > 2*s.Peak && held-want >= fewObjects:
		a.Verdict = TooLarge
		a.Reason = fmt.Sprintf("It holds %d, but no more than %d were ever live.", held, s.Peak)
	default:
		a.Verdict = RightSize
		a.Reason = fmt.Sprintf("It served every request (%d) by reuse, and peaked at %d of %d.", gets, s.Peak, held)
		if c.Warm >= s.Peak {
			a.Config = c
		}
	}
	return a
}

func sized(c Config, warm int) Config {
	c.Warm = warm
	if c.Max > 0 {
		c.Max = max(c.Max, warm)
	}
	if c.MaxIdle > 0 {
		c.MaxIdle = max(c.MaxIdle, warm)
	}
	return c
}
