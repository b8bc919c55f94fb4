package scalar

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

func startsLikeDate(plain string) bool {
	return len(plain) >= len("2006-1-2") && plain[4] == '-' && allDigits(plain[:4], 10)
}

func goTimestamp(plain string) (time.Time, bool) {
	if !startsLikeDate(plain) {
		return time.Time{}, false
	}
	layout := "2006-1-2"
	if at := strings.IndexAny(plain, "Tt "); at >= 0 {
		layout += plain[at:at+1] + "15:4:5.999999999"
		if plain[at] != ' ' {
			layout += "Z07:00"
		}
	}
	moment, err := time.Parse(layout, plain)
	return moment, err == nil
}

var pythonTimestampPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d{4})-(\d\d?)-(\d\d?)` +
		`(?:(?:[Tt]|[ \t]+)(\d\d?):(\d\d):(\d\d)(\.\d*)?(?:[ \t]*(Z|[-+]\d\d?)(?::(\d\d))?)?)?$`)
})

// pythonTimestamp gives an Invalid reading for a day or time that does not exist.
func pythonTimestamp(plain string) (Reading, bool) {
	if !startsLikeDate(plain) {
		return Reading{}, false
	}
	match := pythonTimestampPattern().FindStringSubmatch(plain)
	if match == nil {
		return Reading{}, false
	}
	hasTime, fraction, zone, zoneMinutes := match[4] != "", match[7], match[8], match[9]
	if !hasTime && len(plain) != len(time.DateOnly) || zone == "Z" && zoneMinutes != "" {
		return Reading{}, false
	}
	text := fmt.Sprintf("%s-%02s-%02sT%02s:%02s:%02s", match[1], match[2], match[3], match[4], match[5], match[6])
	if _, err := time.Parse("2006-01-02T15:04:05", text); err != nil || match[1] == "0000" {
		return Reading{Type: Invalid}, true
	}
	if !hasTime {
		return Reading{Timestamp, plain}, true
	}
	text += strings.TrimRight(strings.TrimRight(fraction, "0"), ".")
	if zone != "" {
		hours, _ := strconv.Atoi(zone) // Z gives 0
		text += fmt.Sprintf("%+03d:%02s", hours, zoneMinutes)
	}
	return Reading{Timestamp, text}, true
}
