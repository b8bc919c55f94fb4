package gotemplate

import (
	"fmt"
	"time"

	"github.com/Masterminds/semver/v3"
)

// An Object is a value with methods that templates can call.
type Object interface {
	// Method returns the function of a name, or nil.
	Method(name string) any
}

// methodOf returns a method of a value, or nil. They are listed, as looking one up
// by reflection would make the linker keep every method of every type.
func methodOf(data any, name string) any {
	if v, is := data.(fmt.Stringer); is && name == "String" {
		return v.String
	}
	switch v := data.(type) {
	case Object:
		return v.Method(name)
	case *semver.Version:
		return methodOf(*v, name)
	case semver.Version:
		return map[string]any{
			"Major": v.Major, "Minor": v.Minor, "Patch": v.Patch, "Prerelease": v.Prerelease, "Metadata": v.Metadata, "Original": v.Original,
			"Compare": v.Compare, "Equal": v.Equal, "LessThan": v.LessThan, "LessThanEqual": v.LessThanEqual,
			"GreaterThan": v.GreaterThan, "GreaterThanEqual": v.GreaterThanEqual,
			"IncMajor": v.IncMajor, "IncMinor": v.IncMinor, "IncPatch": v.IncPatch, "SetPrerelease": v.SetPrerelease, "SetMetadata": v.SetMetadata,
		}[name]
	case time.Time:
		return map[string]any{
			"Year": v.Year, "Month": v.Month, "Day": v.Day, "Hour": v.Hour, "Minute": v.Minute, "Second": v.Second, "Nanosecond": v.Nanosecond,
			"Weekday": v.Weekday, "YearDay": v.YearDay, "Unix": v.Unix, "UnixMilli": v.UnixMilli, "UnixMicro": v.UnixMicro, "UnixNano": v.UnixNano,
			"Format": v.Format, "UTC": v.UTC, "Local": v.Local, "In": v.In, "Location": v.Location, "IsZero": v.IsZero, "IsDST": v.IsDST,
			"Add": v.Add, "AddDate": v.AddDate, "Sub": v.Sub, "Round": v.Round, "Truncate": v.Truncate,
			"After": v.After, "Before": v.Before, "Equal": v.Equal, "Compare": v.Compare,
		}[name]
	case time.Duration:
		return map[string]any{
			"Hours": v.Hours, "Minutes": v.Minutes, "Seconds": v.Seconds, "Milliseconds": v.Milliseconds, "Microseconds": v.Microseconds,
			"Nanoseconds": v.Nanoseconds, "Abs": v.Abs, "Round": v.Round, "Truncate": v.Truncate,
		}[name]
	}
	return nil
}

// Method implements [Object].
func (f Files) Method(name string) any {
	return map[string]any{"Get": f.Get, "GetBytes": f.GetBytes, "Lines": f.Lines, "Glob": f.Glob, "AsConfig": f.AsConfig, "AsSecrets": f.AsSecrets}[name]
}
