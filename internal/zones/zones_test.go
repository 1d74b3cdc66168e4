package zones

import "testing"

func TestEveryNameLeadsToAZoneThatLoads(t *testing.T) {
	t.Parallel()
	for name, zone := range canonical() {
		again, _ := Canonical(zone)
		if _, loads := Load(name); !loads || again != zone {
			t.Errorf("%s leads to %s and then %s; it loads: %t", name, zone, again, loads)
		}
	}
}
