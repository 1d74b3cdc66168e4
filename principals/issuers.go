package principals

import (
	"net/url"
	"slices"
	"strings"
)

// publicIssuers are the starts of issuers that stand for every account of a service which anyone can join.
var publicIssuers = []string{
	"accounts.google.com", "appleid.apple.com", "account.apple.com", "login.live.com",
	"login.microsoftonline.com/common", "login.microsoftonline.com/organizations", "login.microsoftonline.com/consumers",
	// The tenant of personal accounts.
	"login.microsoftonline.com/9188040d-6c67-4c5b-b112-36a304b66dad",
	"facebook.com", "linkedin.com", "api.login.yahoo.com", "slack.com", "login.salesforce.com", "test.salesforce.com",
	"github.com", "gitlab.com", "codeberg.org", "huggingface.co", "orcid.org", "discord.com", "id.twitch.tv",
	"auth.atlassian.com", "dropbox.com", "paypal.com", "zoom.us", "access.line.me", "kauth.kakao.com",
}

// isPublic goes by the text of the address alone.
func isPublic(issuer string) bool {
	u, err := url.Parse(strings.ToLower(issuer))
	if err != nil {
		return false
	}
	address := strings.TrimPrefix(strings.TrimSuffix(u.Hostname(), "."), "www.") + u.Path + "/"
	return slices.ContainsFunc(publicIssuers, func(start string) bool { return strings.HasPrefix(address, start+"/") })
}
