package inspect

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

var safetyHeaders = map[string]string{
	"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
	"X-Frame-Options":              "DENY",
	"X-Content-Type-Options":       "nosniff",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Referrer-Policy":              "same-origin",
	"Cache-Control":                "no-store",
}

// admit refuses a request that has no right to anything here.
func (in *Inspector) admit(w http.ResponseWriter, r *http.Request) error {
	if in.token != "" {
		// Hashes are compared so that not even the length shows in the time taken.
		given, want := sha256.Sum256([]byte(tokenOf(r))), sha256.Sum256([]byte(in.token))
		if subtle.ConstantTimeCompare(given[:], want[:]) == 1 {
			return nil
		}
		w.Header().Set("WWW-Authenticate", `Basic realm="Respawn inspector", charset="UTF-8"`)
		return refuse(http.StatusUnauthorized, "the inspector's token is needed, as a password under any user name or as a bearer token")
	}
	peer, _ := netip.ParseAddrPort(r.RemoteAddr) // the zero value is not loopback
	// A proxy on this machine makes every peer look local.
	if !peer.Addr().IsLoopback() || r.Header.Get("Forwarded") != "" || r.Header.Get("X-Forwarded-For") != "" {
		return refuse(http.StatusForbidden, "only this machine may use the inspector; to serve others, make it with inspect.WithToken")
	}
	// Any site can point a name of its own at 127.0.0.1.
	host := (&url.URL{Host: r.Host}).Hostname()
	if address, _ := netip.ParseAddr(host); !address.IsLoopback() && !strings.EqualFold(host, "localhost") {
		return refuse(http.StatusForbidden, "the host %q is not loopback; use localhost, or make the inspector with inspect.WithToken", clip(host))
	}
	return nil
}

func tokenOf(r *http.Request) string {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return token
	}
	_, password, _ := r.BasicAuth()
	return password
}

// checkOrigin refuses a request from another site's page. It holds a GET to the rule
// for a POST, since even a GET puts the game to work.
func checkOrigin(r *http.Request) error {
	asPost := *r
	asPost.Method = http.MethodPost
	if http.NewCrossOriginProtection().Check(&asPost) != nil {
		return refuse(http.StatusForbidden, "another site's page may not use the inspector")
	}
	return nil
}
