package render

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
)

func TestAPartOfAnImageIsDrawnOnLikeAWholeOne(t *testing.T) { runWithDisplay(t, "./testdata/subimage") }

func TestThePixelsOfTilesLightAndText(t *testing.T) { runWithDisplay(t, "./testdata/topdown") }

func TestTrimmedAndTurnedFramesLookLikeWholeOnes(t *testing.T) {
	runWithDisplay(t, "./testdata/packed")
}

func TestThePixelsOfEveryBlendMode(t *testing.T) { runWithDisplay(t, "./testdata/blend") }

func TestPixelArtIsWhatDrawImageGives(t *testing.T) { runWithDisplay(t, "./testdata/crisp") }

func runWithDisplay(t *testing.T, program string) {
	t.Helper()
	if testing.Short() {
		t.Skip("it builds a program")
	}
	if _, err := exec.LookPath("Xvfb"); err != nil && os.Getenv("RESPAWN_NEED_WINDOW") == "" {
		t.Skip("real pixels need Xvfb, which is not installed")
	}
	server := exec.CommandContext(t.Context(), "Xvfb", "-displayfd", "1", "-nolisten", "tcp")
	server.Cancel = func() error { return server.Process.Signal(os.Interrupt) }
	announced, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	var display int
	if _, err := fmt.Fscan(announced, &display); err != nil {
		t.Fatal(err)
	}
	t.Setenv("DISPLAY", fmt.Sprintf(":%d", display))
	if out, err := exec.Command("go", "run", program).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
}
