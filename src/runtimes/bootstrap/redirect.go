// Compiled into each Go function, since version 1 of the AWS SDK ignores AWS_ENDPOINT_URL.
// That SDK calls through http.DefaultClient. messages.ts names the headers.
package main

import (
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
)

var cdkSafeQueuesStrayHost = regexp.MustCompile(`\.(amazonaws\.com(\.cn)?|api\.aws)$|^(localhost|127(\.\d+){3}|::1)$`)

type cdkSafeQueuesRedirect struct{}

// A variable is set before any init function runs, and those often make the first calls.
var _ = func() bool {
	http.DefaultClient.Transport = cdkSafeQueuesRedirect{}
	return true
}()

func (cdkSafeQueuesRedirect) RoundTrip(request *http.Request) (*http.Response, error) {
	endpoint, err := url.Parse(os.Getenv("AWS_ENDPOINT_URL"))
	isSigned := strings.HasPrefix(request.Header.Get("Authorization"), "AWS4-HMAC-SHA256 ")
	isStray := isSigned && cdkSafeQueuesStrayHost.MatchString(request.URL.Hostname())
	if err == nil && isStray && request.URL.Host != endpoint.Host {
		request = request.Clone(request.Context())
		request.Header.Set("x-cdk-safe-queues-aimed-at", request.URL.Scheme+"://"+request.URL.Host)
		request.Header.Set("x-cdk-safe-queues-caller", os.Getenv("AWS_ACCESS_KEY_ID"))
		request.URL.Scheme, request.URL.Host = endpoint.Scheme, endpoint.Host
	}
	return http.DefaultTransport.RoundTrip(request)
}
