package local

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// Guard keeps other sites' pages from a handler. Any site can point a name of its own
// at this machine, so the only names that it answers to are localhost and the one in
// address, where it listens.
func Guard(address string, handler http.Handler) http.Handler {
	own := (&url.URL{Host: address}).Hostname()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := (&url.URL{Host: r.Host}).Hostname()
		_, notIP := netip.ParseAddr(host)
		asPost := *r // since even a GET puts the game to work
		asPost.Method = http.MethodPost
		switch {
		case notIP != nil && !strings.EqualFold(host, "localhost") && !strings.EqualFold(host, own):
			http.Error(w, "this host name is not known here; use localhost or an IP address", http.StatusForbidden)
		case http.NewCrossOriginProtection().Check(&asPost) != nil:
			http.Error(w, "another site's page may not use this server", http.StatusForbidden)
		default:
			handler.ServeHTTP(w, r)
		}
	})
}
