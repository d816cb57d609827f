package archestore_test

import (
	"os/exec"
	"strings"
	"testing"
)

func TestArchesTinyTagStopsTheBuild(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil || testing.Short() {
		t.Skip("it runs the compiler")
	}
	out, err := exec.CommandContext(t.Context(), "go", "build", "-tags", "tiny", ".").CombinedOutput()
	if err == nil || !strings.Contains(string(out), "Respawn cannot be built with -tags tiny") {
		t.Fatalf("got %v: %s", err, out)
	}
}
