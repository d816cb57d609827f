package main

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

// startRelay returns one that is ready, and its URL.
func startRelay(t *testing.T, args string) (*running, string) {
	t.Helper()
	relay := start(t, demo(t, strings.Fields("-scene arena -serve :0 "+args)...))
	url := relay.await("-join ")
	contains(t, url, "ws://127.0.0.1:")
	return relay, url
}

func startPeer(t *testing.T, url, args string, more ...string) *running {
	t.Helper()
	return start(t, demo(t, append(strings.Fields("-headless -json -join "+url+" "+args), more...)...))
}

// agree returns the reports, which must all be of one game.
func agree(t *testing.T, ticks int64, peers ...*running) (reports []report) {
	t.Helper()
	for _, peer := range peers {
		said := ""
		for peer.stderr.Scan() {
			said += peer.stderr.Text() + "\n"
		}
		t.Log(said)
		r := peer.report()
		reports = append(reports, r)
		equal(t, "ticks", r.Ticks, ticks)
		sameGame(t, r, reports[0])
	}
	equal(t, "somebody has scored", reports[0].Score > 0, true)
	return reports
}

func TestPeersOnABadLinkRollBackAndReachOneChecksum(t *testing.T) {
	build(t, "demo", ".")
	t.Parallel()
	for peers := 2; peers <= 4; peers++ {
		t.Run(fmt.Sprint(peers), func(t *testing.T) {
			if peers == 3 {
				slow(t)
			}
			t.Parallel()
			relay, url := startRelay(t, fmt.Sprint("-seed 7 -peers ", peers))
			var all []*running
			folder := t.TempDir()
			for i := range peers {
				all = append(all, startPeer(t, url, fmt.Sprint("-ticks 240 -lag 60ms -loss 0.1 -delay ", i), "-record", filepath.Join(folder, fmt.Sprint(i))))
			}
			seats := map[int]bool{}
			for i, r := range agree(t, 240, all...) {
				sameGame(t, headless(t, "-replay", filepath.Join(folder, fmt.Sprint(i))), r)
				seats[r.Online.Seat] = true
				equal(t, "it rolled back", r.Online.Rollbacks > 10, true)
				equal(t, "the round trip has the lag twice", r.Online.RoundTrip.Milliseconds() >= 110, true)
			}
			equal(t, "seats", len(seats), peers)
			relay.await("the match is over")
			ok(t, relay.Wait())
		})
	}
}

func TestALatecomerTakesAFreeSeatAndASpectatorSeesTheSameMatch(t *testing.T) {
	build(t, "demo", ".")
	t.Parallel()
	_, url := startRelay(t, "-peers 2")
	spectator, stayer := startPeer(t, url, "-ticks 600 -spectate -loss 0.1"), startPeer(t, url, "-ticks 600 -lag 20ms")
	leaver := startPeer(t, url, "-ticks 300")
	leaver.await("playing as")
	stayer.await("playing as")
	file := filepath.Join(t.TempDir(), "match")
	ok(t, os.WriteFile(file, []byte("precious"), 0o666))
	refused := startPeer(t, url, "-record", file)
	contains(t, refused.await("refused"), "the room is full")
	equal(t, "it fails", refused.Wait() != nil, true)
	equal(t, "its older recording", string(read(t, file)), "precious")
	left := leaver.report()
	contains(t, startPeer(t, url, "-ticks 10 -spectate").await("-ticks"), "came in after tick 10")
	reports := agree(t, 600, stayer, spectator, startPeer(t, url, "-ticks 600 -lag 20ms -loss 0.1", "-record", file))
	sameGame(t, headless(t, "-replay", file), reports[0])
	equal(t, "the spectator's seat", reports[1].Online.Seat, -1)
	equal(t, "the latecomer's seat", reports[2].Online.Seat, left.Online.Seat)
}

func TestCtrlCEndsARelayThatIsWaitingAndAWrongRoomIsExplained(t *testing.T) {
	relay, url := startRelay(t, "")
	contains(t, startPeer(t, url, "-peers 3").await("refused"), "for 2 players, not 3")
	contains(t, startPeer(t, url+"/elsewhere", "").await("-join"), "refused")
	ok(t, relay.Process.Signal(os.Interrupt))
	ok(t, relay.Wait())
	contains(t, startPeer(t, url, "").await("-join"), "no relay can be reached")
}

func TestOnlyARelayOnLoopbackHasNoCode(t *testing.T) {
	for ip, coded := range map[string]bool{"127.0.0.1": false, "::1": false, "0.0.0.0": true, "::": true, "192.0.2.1": true} {
		url, room := invitation(&net.TCPAddr{IP: net.ParseIP(ip), Port: 7000})
		equal(t, ip+" has a code", len(room) >= 26, coded)
		equal(t, url+" ends in it", strings.HasSuffix(url, strings.TrimSuffix(":7000/"+room, "/")), true)
	}
}

func TestAPlayerMakesARoomOverQUICAndAnotherJoinsItOverTLS(t *testing.T) {
	if slow(t); runtime.GOOS != "linux" {
		t.Skip("it needs SSL_CERT_FILE")
	}
	certified := httptest.NewTLSServer(nil) // for its certificate, which names 127.0.0.1
	certified.Close()
	key, err := x509.MarshalPKCS8PrivateKey(certified.TLS.Certificates[0].PrivateKey)
	ok(t, err)
	file := filepath.Join(t.TempDir(), "relay.pem")
	ok(t, os.WriteFile(file, append(
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}),
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certified.Certificate().Raw})...), 0o600))
	build(t, "demo", ".")
	relay := start(t, exec.CommandContext(t.Context(), build(t, "relay", "../relay"), "-listen", ":0", "-cert", file, "-key", file))
	address := regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(relay.await("listening"))
	t.Setenv("SSL_CERT_FILE", file)
	first := startPeer(t, "quic://"+address+"/ours", "-ticks 240 -peers 2 -seed 9 -lag 30ms -loss 0.1")
	relay.await("joined")
	for _, r := range agree(t, 240, first, startPeer(t, "wss://"+address+"/ours", "-ticks 240 -lag 30ms")) {
		equal(t, "it rolled back", r.Online.Rollbacks > 0, true)
	}
}

func TestOnlineFlagsThatMakeNoSenseAreExplained(t *testing.T) {
	for args, want := range map[string]string{
		"-serve :0 -join ws://127.0.0.1:1":  "-serve only relays, so it cannot go with -join",
		"-serve :0 -scene horde":            "horde cannot be played online or recorded; only arena can",
		"-record a -scene shooter":          "shooter cannot be played online or recorded",
		"-record a -scene pong":             `unknown scene "pong"`,
		"-record a -level b":                "cannot go with -level",
		"-replay a -seed 2":                 "cannot go with -seed",
		"-replay a -record b":               "cannot go with -record",
		"-join ws://127.0.0.1:1 -load a":    "cannot go with -load",
		"-join ws://127.0.0.1:1 -lag 60":    "with its unit",
		"-join ws://127.0.0.1:1 -loss 10":   "from 0 to 0.9",
		"-join ws://127.0.0.1:1 -loss NaN":  "from 0 to 0.9",
		"-join ws://127.0.0.1:1 -delay 16":  "from 0 to 15",
		"-join a -spectate -autopilot=true": "gives no input",
		"-join=":                            "-join is empty",
		"-lag 60ms":                         "needs -join",
		"-spectate":                         "needs -join",
		"-peers 2":                          "needs -serve or -join",
		"-serve :0 -peers 1":                "from 2 to",
	} {
		_, err := parseOptions(strings.Fields(args))
		contains(t, err, want)
	}
	for args, want := range map[string]string{"-serve :0 -peers 5": "at most 4 players", "-headless -join 127.0.0.1:1": "must begin with"} {
		out, err := demo(t, strings.Fields(args)...).CombinedOutput()
		contains(t, out, want)
		equal(t, args+" fails", err != nil, true)
	}
}
