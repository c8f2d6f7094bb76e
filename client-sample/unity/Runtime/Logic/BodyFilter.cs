using System;

namespace Fulcrum.Unity
{
    public enum Ownership { Any, Own, OtherPlayer, Nobody }
}

namespace Fulcrum.Unity.Logic
{
    internal static class BodyFilter
    {
        /// <summary>An empty pattern takes any name, and one that ends in * any that begins so.</summary>
        public static bool MatchesName(string pattern, string name)
        {
            if (string.IsNullOrEmpty(pattern)) return true;
            if (!pattern.EndsWith("*", StringComparison.Ordinal)) return pattern == name;
            return string.CompareOrdinal(pattern, 0, name, 0, pattern.Length - 1) == 0;
        }

        public static bool MatchesOwner(Ownership wanted, in Body body) =>
            wanted == Ownership.Any ||
            wanted == (body.IsOwn ? Ownership.Own : body.Owner != 0 ? Ownership.OtherPlayer : Ownership.Nobody);
    }
}
