package secrets_test

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/secrets"
)

func maskOf(values ...string) *secrets.Mask {
	mask := &secrets.Mask{}
	for _, v := range values {
		mask.Add(v)
	}
	return mask
}

func TestMask(t *testing.T) {
	t.Parallel()
	const long = "abcdefghijklmnopqrstuvwxyz0123456789"
	mask := maskOf("id", "    ", "hunter2", "ter2000", " padded\n", "ann1\nbob2\n}", "a&b<c", long)
	for text, want := range map[string]string{
		"":                         "",
		"id":                       "id",
		"a valid id,     indented": "a valid id,     indented",
		"hunter":                   "hunter",
		"hunter2":                  "[secret]",
		"İ HUNTER2 \xff":           "İ [secret] \xff",
		"hunter2hunter2, hunter2":  "[secret], [secret]",
		"a hunter2000 b":           "a [secret] b",
		"is=padded;":               "is=[secret];",
		"{bob2}":                   "{[secret]}",
		"<p>a&amp;b&lt;c</p>":      "<p>[secret]</p>",
		long[:15] + "…":            long[:15] + "…",
		long[:16] + "…":            "[secret]…",
		long[:27] + "…":            "[secret]…",
		"…" + long[16:]:            "…[secret]",
	} {
		Equal(t, want, mask.Apply(text))
	}
	Equal(t, "a [secret]", mask.ApplyToStart("a hunter2 b", 3))
	Equal(t, "a ", mask.ApplyToStart("a hunter2 b", 2))
}

// The values share a few letters, so that they overlap and start alike, and the other text has none of those.
func TestMaskLeavesExactlyTheOtherText(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.StringMatching(`(x{16})?[xyZ]{4,70}`), 1, 8).Draw(t, "values")
		var text, want string
		for range rapid.IntRange(1, 6).Draw(t, "count") {
			other := rapid.StringMatching(`[ .,é]{1,20}`).Draw(t, "other")
			text, want = text+rapid.SampledFrom(values).Draw(t, "value")+other, want+secrets.Masked+other
		}
		if got := maskOf(values...).Apply(text); got != want {
			t.Fatalf("%q became %q", text, got)
		}
	})
}

func BenchmarkMask(b *testing.B) {
	line := strings.Repeat("level=INFO msg=sent to=partner.example.test status=200 key=sk_live_none ", 14)
	for _, count := range []int{1, secrets.MaxSecrets} {
		values := make([]string, count)
		for i := range values {
			values[i] = "sk_live_" + rand.Text()
		}
		b.Run(fmt.Sprint("read/", count), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				maskOf(values...)
			}
		})
		b.Run(fmt.Sprint("apply/", count), func(b *testing.B) {
			mask := maskOf(values...)
			b.SetBytes(int64(len(line)))
			for b.Loop() {
				mask.Apply(line)
			}
		})
	}
}
