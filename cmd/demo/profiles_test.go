package main

import (
	"net/http"
	"testing"
)

func TestPprofRefusesOtherSitesPages(t *testing.T) {
	r := start(t, demo(t, "-headless", "-inspect", ":0", "-pprof", ":0"))
	t.Cleanup(func() { _ = r.Wait() })
	address := r.await("pprof is at ")
	for _, c := range []struct {
		host, site string
		status     int
	}{
		{"", "", http.StatusOK}, {"LocalHost:6060", "none", http.StatusOK}, {"[::1]:6060", "same-origin", http.StatusOK},
		{"game.test:6060", "same-origin", http.StatusForbidden}, {"localhost.game.test", "", http.StatusForbidden},
		{"", "cross-site", http.StatusForbidden},
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address+"cmdline", nil)
		ok(t, err)
		request.Host = c.host
		request.Header.Set("Sec-Fetch-Site", c.site)
		response, err := http.DefaultClient.Do(request)
		ok(t, err)
		ok(t, response.Body.Close())
		equal(t, c.host+" from "+c.site, response.StatusCode, c.status)
	}
}
