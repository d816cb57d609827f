// Command demo runs Respawn's example games, in a window or headless, and
// profiles them. Run it with -help for the flags.
//
// The games are in internal/games. Here, the flags choose a session, which plays
// in the window or headless, and ends with a report.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
)

func main() {
	o, err := readOptions()
	if errors.Is(err, flag.ErrHelp) {
		return
	}
	if err != nil {
		complain(err)
		os.Exit(2)
	}
	if err := run(o); err != nil {
		complain(err)
		os.Exit(1)
	}
}

func complain(err error) {
	fmt.Fprintln(os.Stderr, "demo:", strings.ReplaceAll(err.Error(), "\n", "; "))
}

// tell says what was done, or why it was not, in the terminal.
func tell(done string, err error) {
	if err != nil {
		complain(err)
	} else {
		fmt.Fprintln(os.Stderr, "demo:", done)
	}
}

func run(o options) error {
	if err := o.checkPaths(); err != nil {
		return err
	}
	// The first Ctrl-C ends the run in good order, and a second one at once.
	interrupted, stopListening := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stopListening()
	context.AfterFunc(interrupted, stopListening)

	if o.serve != "" {
		return runRelay(interrupted, o)
	}
	first, err := openSession(interrupted, o)
	if err != nil {
		return err
	}
	inspector, err := newInspector(first, o.inspect)
	if err != nil {
		return err
	}
	stopProfiles, err := startProfiles(o)
	if err != nil {
		return errors.Join(err, first.leave())
	}
	s, err := play(interrupted, first, inspector, o)
	if err != nil {
		return errors.Join(err, first.leave(), stopProfiles())
	}
	err = errors.Join(first.leave(), stopProfiles())
	return errors.Join(err, s.saveFiles(o), newReport(s, o).write(os.Stdout, o.json))
}

// play returns the session that was running at the end.
func play(interrupted context.Context, s *session, inspector *inspector, o options) (*session, error) {
	if !o.headless {
		last, err := runWindow(interrupted, s, inspector, o)
		if !errors.Is(err, errNoWindow) || o.screenshot != "" {
			return last, err
		}
		if loss := o.checkUnattended(); loss != nil {
			return nil, fmt.Errorf("%w. %w", err, loss)
		}
		complain(fmt.Errorf("%w. Running headless instead", err))
	}
	if s.match != nil {
		return s, runMatchHeadless(interrupted, s, o)
	}
	runHeadless(interrupted, s, inspector, o)
	return s, nil
}
