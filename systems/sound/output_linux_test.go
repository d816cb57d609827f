package sound

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestAGameWithNoDeviceRunsOnInSilence(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a program")
	}
	if _, err := exec.LookPath("Xvfb"); err != nil && os.Getenv("RESPAWN_NEED_WINDOW") == "" {
		t.Skip("a real game needs Xvfb, which is not installed")
	}
	server := exec.CommandContext(t.Context(), "Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset")
	server.Cancel = func() error { return server.Process.Signal(os.Interrupt) }
	announced := must(server.StdoutPipe())
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	var display int
	must(fmt.Fscan(announced, &display))
	t.Setenv("DISPLAY", fmt.Sprintf(":%d", display))
	// These hide the devices of a machine that has some.
	t.Setenv("PULSE_SERVER", "unix:"+filepath.Join(t.TempDir(), "none"))
	t.Setenv("ALSA_CONFIG_PATH", os.DevNull)

	out, err := exec.Command("go", "run", "./testdata/game").CombinedOutput()
	if err != nil || !strings.Contains(string(out), "game: <nil>\nmixer: sound: no audio device") {
		t.Errorf("%v: %s", err, out)
	}
	// This is why a mixer makes no audio.Context. Should it change, one could.
	out, err = exec.Command("go", "run", "./testdata/game", "context").CombinedOutput()
	if err != nil || !strings.Contains(string(out), "game: audio: audio error: oto: initialization failed") {
		t.Errorf("with the game's own context: %v: %s", err, out)
	}
}
