using System;
using System.Collections.Generic;
using Fulcrum.Unity.Logic;
using UnityEngine;

namespace Fulcrum.Unity
{
    [Serializable]
    public sealed class PrefabRule
    {
        [Tooltip("The body's name. A final * stands for anything, and so does leaving it empty")]
        public string name = "";
        public Ownership owner;
        [Tooltip("None hides the body")]
        public GameObject prefab;
    }

    /// <summary>Keeps a GameObject for each body in view, and writes its pose to the Transform.</summary>
    [AddComponentMenu("Fulcrum/Fulcrum Bodies")]
    [DefaultExecutionOrder(-100)]
    [RequireComponent(typeof(FulcrumConnection))]
    public sealed class FulcrumBodies : MonoBehaviour, IViewer<FulcrumBody>
    {
        [Tooltip("The first that fits a body is used")]
        public List<PrefabRule> prefabs = new List<PrefabRule>();
        [Tooltip("Draw the collision shape of a body that no rule fits, unless it is a sensor")]
        public bool drawShapes = true;
        public Material shapeMaterial;

        private FulcrumConnection connection;
        private BodyViews<FulcrumBody> views;

        // Not set in Awake: a recompile during play clears what Unity cannot serialise, and skips Awake.
        private FulcrumConnection Connection => connection != null ? connection : connection = GetComponent<FulcrumConnection>();
        private BodyViews<FulcrumBody> Views => views ??= new BodyViews<FulcrumBody>(this);

        /// <summary>The player's first body, or null.</summary>
        public FulcrumBody Own => Find(Connection.Client?.OwnBody?.Id ?? default);

        /// <summary>The body that the rules have the player watch in its place, or null.</summary>
        public FulcrumBody Spectated => Find(Connection.Client?.SpectatedBody?.Id ?? default);

        /// <summary>Null if the body is not in view.</summary>
        public FulcrumBody Find(BodyId id) => Views.Find(id);

        private void LateUpdate() => Views.Show(Connection.Client?.Bodies ?? default);

        private void OnDisable() => Views.Show(default);

        bool IViewer<FulcrumBody>.TryCreate(in Body body, out FulcrumBody view)
        {
            view = null;
            string bodyName = Connection.Client?.GetName(body.Id);
            if (bodyName == null) return false;
            PrefabRule rule = RuleFor(bodyName, body);
            bool drawn = rule == null && drawShapes && !body.IsSensor;
            ShapePart[] shape = drawn ? Connection.Client.GetShape(body.Id) : null;
            if (drawn && shape == null) return false;

            GameObject instance = rule != null && rule.prefab != null
                ? Instantiate(rule.prefab, body.Position.ToUnity(), body.Rotation.ToUnity())
                : new GameObject();
            instance.name = bodyName == "" ? body.Id.ToString() : bodyName;
            instance.transform.SetParent(transform, true);
            // The server moves it, and Unity's physics would move it again.
            if (instance.TryGetComponent(out Rigidbody simulated)) simulated.isKinematic = true;
            if (drawn) instance.AddComponent<ShapeModel>().Build(shape, shapeMaterial);
            if (!instance.TryGetComponent(out view)) view = instance.AddComponent<FulcrumBody>();
            view.Connection = Connection;
            return true;
        }

        // A game may have destroyed the object itself.
        void IViewer<FulcrumBody>.Move(FulcrumBody view, in Body body)
        {
            if (view != null) view.Show(body);
        }

        void IViewer<FulcrumBody>.Destroy(FulcrumBody view)
        {
            if (view != null) Destroy(view.gameObject);
        }

        private PrefabRule RuleFor(string bodyName, in Body body)
        {
            foreach (PrefabRule rule in prefabs)
            {
                if (BodyFilter.MatchesName(rule.name, bodyName) && BodyFilter.MatchesOwner(rule.owner, body)) return rule;
            }
            return null;
        }
    }
}
