using System.Collections.Generic;

namespace Fulcrum.Unity.Logic
{
    internal interface IViewer<TView>
    {
        /// <summary>False to be asked again in the next frame.</summary>
        bool TryCreate(in Body body, out TView view);
        void Move(TView view, in Body body);
        void Destroy(TView view);
    }

    /// <summary>
    /// Keeps one view for each body. It compares lists and needs no events, so it may start at any time.
    /// </summary>
    internal sealed class BodyViews<TView>
    {
        private sealed class Entry
        {
            public TView View;
            public ulong ShapeHash;
            public uint Owner;
            public long Frame;
        }

        private readonly IViewer<TView> viewer;
        private readonly Dictionary<BodyId, Entry> entries = new Dictionary<BodyId, Entry>();
        private readonly List<BodyId> gone = new List<BodyId>();
        private long frame;

        public BodyViews(IViewer<TView> viewer) => this.viewer = viewer;

        public TView Find(BodyId id) => entries.TryGetValue(id, out Entry entry) ? entry.View : default;

        public void Show(BodyList bodies)
        {
            ++frame;
            foreach (ref readonly Body body in bodies)
            {
                Inherit(body);
                // Shape and owner decide what a view looks like.
                if (entries.TryGetValue(body.Id, out Entry entry) &&
                    (entry.ShapeHash != body.ShapeHash || entry.Owner != body.Owner))
                {
                    Remove(body.Id);
                    entry = null;
                }
                if (entry == null)
                {
                    if (!viewer.TryCreate(body, out TView view)) continue;
                    entries[body.Id] = entry = new Entry { View = view, ShapeHash = body.ShapeHash, Owner = body.Owner };
                }
                entry.Frame = frame;
                viewer.Move(entry.View, body);
            }

            foreach (KeyValuePair<BodyId, Entry> pair in entries)
            {
                if (pair.Value.Frame != frame) gone.Add(pair.Key);
            }
            foreach (BodyId id in gone) Remove(id);
            gone.Clear();
        }

        /// <summary>A rocket keeps its trail and its sound as the server's takes its place.</summary>
        private void Inherit(in Body body)
        {
            if (body.Replaces == default || entries.ContainsKey(body.Id)) return;
            if (entries.TryGetValue(body.Replaces, out Entry entry) && entries.Remove(body.Replaces)) entries[body.Id] = entry;
        }

        private void Remove(BodyId id)
        {
            if (entries.TryGetValue(id, out Entry entry) && entries.Remove(id)) viewer.Destroy(entry.View);
        }
    }
}
